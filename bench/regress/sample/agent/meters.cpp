// What is counted while any thread is in the timed loop: allocations, and instructions.
#include <dlfcn.h>
#include <unistd.h>

#include <initializer_list>

#include "agent.hpp"

// Callgrind is told to zero its counts at the first of these, and to write them at the second.
extern "C" {
[[gnu::noinline, gnu::visibility("default")]] void friends4_region_opens() { asm volatile(""); }
[[gnu::noinline, gnu::visibility("default")]] void friends4_region_closes() { asm volatile("nop"); }
}

namespace friends4_agent {
namespace {

HeapCounts* heap = nullptr;
long heap_at_start = -1;
int instruction_counter = -1;

/// As the kernel writes it.
struct Reading {
  long count = 0;
  long nanoseconds_enabled = 0;
  long nanoseconds_running = 0;
};
Reading instructions;
bool region_is_open = false;

// Before `main`, so that every thread inherits it.
[[gnu::constructor]] void open_instruction_counter() {
  if (!is_wanted() || getenv("FRIENDS4_INSTRUCTIONS") == nullptr) return;
  perf_event_attr event{};
  event.type = PERF_TYPE_HARDWARE;
  event.config = PERF_COUNT_HW_INSTRUCTIONS;
  event.exclude_kernel = 1;
  event.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  instruction_counter = open_event(event);
}

void add_instructions_so_far(long sign) {
  Reading now;
  if (instruction_counter < 0 || read(instruction_counter, &now, sizeof now) <= 0) return;
  instructions.count += sign * now.count;
  instructions.nanoseconds_enabled += sign * now.nanoseconds_enabled;
  instructions.nanoseconds_running += sign * now.nanoseconds_running;
}

// A counter may open and yet not run, as on the other kind of core in a hybrid CPU.
bool counted_every_instruction() {
  return instructions.count > 0 &&
         instructions.nanoseconds_running == instructions.nanoseconds_enabled;
}

// An allocator that is linked into the program, or that has an operator new of its own, goes
// unseen.
bool sees_allocations(HeapCounts& counts) {
  using Allocate = void* (*)(size_t);
  counts.counting = true;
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
  heap = static_cast<HeapCounts*>(dlsym(RTLD_DEFAULT, heap_counts_symbol));
  if (heap != nullptr && !sees_allocations(*heap)) heap = nullptr;
}

void reset_meters() {
  instructions = {};
  heap_at_start = -1;
  if (heap != nullptr) heap->allocations = heap->bytes = heap->peak = 0;
}

void open_region() {
  if (heap != nullptr) {
    if (heap_at_start < 0) heap_at_start = heap->peak = heap->live;
    __atomic_store_n(&heap->counting, true, __ATOMIC_RELAXED);
  }
  __atomic_store_n(&region_is_open, true, __ATOMIC_RELAXED);
  add_instructions_so_far(-1);
  friends4_region_opens();
}

void close_region() {
  friends4_region_closes();
  add_instructions_so_far(+1);
  __atomic_store_n(&region_is_open, false, __ATOMIC_RELAXED);
  if (heap != nullptr) __atomic_store_n(&heap->counting, false, __ATOMIC_RELAXED);
}

bool is_region_open() { return __atomic_load_n(&region_is_open, __ATOMIC_RELAXED); }

void report_meters(FILE* answers) {
  if (counted_every_instruction()) fprintf(answers, "instructions %ld\n", instructions.count);
  if (heap == nullptr) return;
  fprintf(answers, "allocations %ld\nbytes %ld\npeak-memory %ld\n", heap->allocations, heap->bytes,
          heap->peak - heap_at_start);
}

}  // namespace friends4_agent
