// What is counted while any thread is in the timed loop: allocations, and instructions.
#include <dlfcn.h>

#include <initializer_list>

#include "agent.hpp"
#include "core/support/meters/cpu_event.hpp"
#include "core/support/meters/heap.hpp"

// Callgrind zeroes its counts at the first of these, and dumps them at the second. Their bodies
// differ, so that the compiler cannot merge them.
extern "C" {
[[gnu::noinline, gnu::visibility("default")]] void friends4_region_opens() { asm volatile(""); }
[[gnu::noinline, gnu::visibility("default")]] void friends4_region_closes() { asm volatile("nop"); }
}

namespace friends4_agent {
namespace {

Friends4HeapCounts* heap = nullptr;  // Null unless libfriends4-heap.so is preloaded.
long live_bytes_at_start = -1;       // When the sample's region first opened, or -1 before that.
friends4::support::CpuEvent instructions;
bool region_is_open = false;

// This runs before `main`, so that every thread inherits the counter.
[[gnu::constructor]] void open_instruction_counter() {
  if (should_serve() && getenv("FRIENDS4_INSTRUCTIONS") != nullptr)
    instructions.open(PERF_COUNT_HW_INSTRUCTIONS);
}

// Allocates a byte with malloc and with operator new (_Znwm), and checks that each is counted. They
// are not if the program brings its own allocator.
bool heap_meter_works(Friends4HeapCounts& counts) {
  using Allocate = void* (*)(size_t);
  counts.watching = counts.counting = true;
  for (const char* name : {"malloc", "_Znwm"}) {
    const auto allocate = reinterpret_cast<Allocate>(dlsym(RTLD_DEFAULT, name));
    const long before = counts.allocations;
    const bool allocated = allocate != nullptr && allocate(1) != nullptr;
    if (allocated && counts.allocations == before) return false;
  }
  counts.counting = false;
  return true;
}

}  // namespace

void start_meters() {
  heap = static_cast<Friends4HeapCounts*>(dlsym(RTLD_DEFAULT, "friends4_heap_counts"));
  if (heap != nullptr && !heap_meter_works(*heap)) heap = nullptr;
}

void reset_meters() {
  instructions.reset();
  live_bytes_at_start = -1;
  if (heap != nullptr) heap->allocations = heap->bytes = heap->peak = 0;
}

void open_region() {
  if (heap != nullptr) {
    if (live_bytes_at_start < 0) live_bytes_at_start = heap->peak = heap->live;
    __atomic_store_n(&heap->counting, true, __ATOMIC_RELAXED);
  }
  __atomic_store_n(&region_is_open, true, __ATOMIC_RELAXED);
  instructions.start();
  friends4_region_opens();
}

void close_region() {
  friends4_region_closes();
  instructions.stop();
  __atomic_store_n(&region_is_open, false, __ATOMIC_RELAXED);
  if (heap != nullptr) __atomic_store_n(&heap->counting, false, __ATOMIC_RELAXED);
}

bool is_region_open() { return __atomic_load_n(&region_is_open, __ATOMIC_RELAXED); }

void report_meters(FILE* answers) {
  if (instructions.count() > 0) fprintf(answers, "instructions %ld\n", instructions.count());
  if (heap == nullptr) return;
  fprintf(answers, "allocations %ld\nbytes %ld\npeak-memory %ld\n", heap->allocations, heap->bytes,
          heap->peak - live_bytes_at_start);
}

}  // namespace friends4_agent
