// What is counted while any thread is in the timed loop: allocations, and instructions.
#include <dlfcn.h>

#include <initializer_list>

#include "agent.hpp"
#include "core/support/meters/cpu_event.hpp"
#include "core/support/meters/heap.hpp"

// Callgrind is told to zero its counts at the first of these, and to write them at the second.
extern "C" {
[[gnu::noinline, gnu::visibility("default")]] void friends4_region_opens() { asm volatile(""); }
[[gnu::noinline, gnu::visibility("default")]] void friends4_region_closes() { asm volatile("nop"); }
}

namespace friends4_agent {
namespace {

Friends4HeapCounts* heap = nullptr;  // Its library is preloaded only when it is asked for.
long heap_at_start = -1;
friends4::support::CpuEvent instructions;
bool region_is_open = false;

// This runs before `main`, so that every thread inherits the counter.
[[gnu::constructor]] void open_instruction_counter() {
  if (is_wanted() && getenv("FRIENDS4_INSTRUCTIONS") != nullptr)
    instructions.open(PERF_COUNT_HW_INSTRUCTIONS);
}

// Returns false if the program has an allocator or an operator new of its own, which goes unseen.
bool sees_allocations(Friends4HeapCounts& counts) {
  using Allocate = void* (*)(size_t);
  counts.watching = counts.counting = true;
  for (const char* name : {"malloc", "_Znwm"}) {
    void* const allocate = dlsym(RTLD_DEFAULT, name);
    const long before = counts.allocations;
    if (allocate != nullptr && reinterpret_cast<Allocate>(allocate)(1) != nullptr &&
        counts.allocations == before)
      return false;
  }
  counts.counting = false;
  return true;
}

}  // namespace

void start_meters() {
  heap = static_cast<Friends4HeapCounts*>(dlsym(RTLD_DEFAULT, "friends4_heap_counts"));
  if (heap != nullptr && !sees_allocations(*heap)) heap = nullptr;
}

void reset_meters() {
  instructions.reset();
  heap_at_start = -1;
  if (heap != nullptr) heap->allocations = heap->bytes = heap->peak = 0;
}

void open_region() {
  if (heap != nullptr) {
    if (heap_at_start < 0) heap_at_start = heap->peak = heap->live;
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
          heap->peak - heap_at_start);
}

}  // namespace friends4_agent
