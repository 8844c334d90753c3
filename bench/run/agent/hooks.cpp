// Takes the place of a few functions of Google Benchmark, in a program that was not written for it.
// Only calls from the program into the library are hooked, since the library may inline its own.
// Hooks use mangled names and none of its headers, so one build serves every version from 1.5 on.
// No hooked function takes more than three pointers, so all are declared as taking three.
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include "agent.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses, bugprone-reserved-identifier,
// readability-identifier-naming)
#ifdef FRIENDS4_PRELOADED  // Preloaded in front of a shared Google Benchmark.
#define FRIENDS4_HOOK_NAME(symbol) symbol
#define FRIENDS4_FIND_ORIGINAL(name, symbol)                                            \
  Function name() {                                                                     \
    static Function found = nullptr;                                                    \
    if (found == nullptr) found = reinterpret_cast<Function>(dlsym(RTLD_NEXT, symbol)); \
    return found;                                                                       \
  }
#else  // Linked in beside a static one, with --wrap for each hook.
#define FRIENDS4_HOOK_NAME(symbol) "__wrap_" symbol
#define FRIENDS4_FIND_ORIGINAL(name, symbol)                                    \
  [[gnu::weak]] void* name##_symbol(void*, void*, void*) asm("__real_" symbol); \
  Function name() { return name##_symbol; }
#endif

// A call of `symbol` becomes `handler(original, arguments...)`.
#define FRIENDS4_HOOK(name, handler, symbol)                                                      \
  FRIENDS4_FIND_ORIGINAL(original_##name, symbol)                                                 \
  [[gnu::visibility("default")]] void* name(void*, void*, void*) asm(FRIENDS4_HOOK_NAME(symbol)); \
  void* name(void* first, void* second, void* third) {                                            \
    return handler(original_##name(), first, second, third);                                      \
  }

namespace friends4_agent {
namespace {

using Function = void* (*)(void*, void*, void*);

/// The first members of benchmark::State, which are the same in every version.
struct State {
  long remaining_iterations;
  long batch_leftover;
  long max_iterations;
};

// No flag before version 1.8 sets the number of iterations. So we patch the vtable of each class of
// benchmark that is registered, to make its virtual Run(State&) call run_benchmark.
using Run = void (*)(void* family, State* state);
constexpr int slot_of_run = 2;  // After the two destructors.

struct Patch {
  Run* slot;
  Run original;
  Patch* next;
};
Patch* patches = nullptr;  // A linked list.

Run* run_slot_of(void* family) { return *static_cast<Run**>(family) + slot_of_run; }

// Calls the original Run with the requested iterations. `explain` looks for this name in stacks.
void run_benchmark(void* family, State* state) {
  const Patch* patch = patches;
  while (patch->slot != run_slot_of(family)) patch = patch->next;
  state->max_iterations = begin_run(family, state->max_iterations);
  patch->original(family, state);
  end_run(family);
}

void patch_vtable_of(void* family) {
  Run* const slot = run_slot_of(family);
  if (*slot == run_benchmark) return;
  // Make the vtable's page writable. It stays executable, since some linkers put code there too.
  char* const page = reinterpret_cast<char*>(slot) - reinterpret_cast<long>(slot) % getpagesize();
  if (mprotect(page, 1, PROT_READ | PROT_WRITE | PROT_EXEC) != 0) return;
  auto* const patch = static_cast<Patch*>(malloc(sizeof(Patch)));
  *patch = {.slot = slot, .original = *slot, .next = patches};
  patches = patch;
  *slot = run_benchmark;
}

// Wraps RegisterBenchmarkInternal, which returns the new benchmark's object, its "family".
void* on_register(Function original, void* first, void* second, void* third) {
  void* const family = original(first, second, third);
  if (should_serve()) patch_vtable_of(family);
  return family;
}

// Replaces RunSpecifiedBenchmarks: `main` has now done its set-up, so become a worker.
void* on_run_all(Function original, void* first, void* second, void* third) {
  static bool has_served = false;
  if (should_serve() && patches != nullptr) {
    serve();
    has_served = true;
  }
  // Pretend that one benchmark ran, so that `main` ends as usual and removes its locks and files.
  void* const one_benchmark_ran = reinterpret_cast<void*>(1);  // NOLINT(performance-no-int-to-ptr)
  return has_served ? one_benchmark_ran : original(first, second, third);
}

void* on_loop_start(Function original, void* state, void* /*none*/, void* /*none*/) {
  pin_to_requested_core();
  original(state, nullptr, nullptr);
  begin_loop();
  return nullptr;
}

void* on_loop_finish(Function original, void* state, void* /*none*/, void* /*none*/) {
  const auto* const counts = static_cast<State*>(state);
  end_loop(counts->max_iterations + counts->batch_leftover);  // KeepRunningBatch may overshoot.
  return original(state, nullptr, nullptr);
}

void* on_pause(Function original, void* state, void* /*none*/, void* /*none*/) {
  original(state, nullptr, nullptr);
  pause_loop();
  return nullptr;
}

void* on_resume(Function original, void* state, void* /*none*/, void* /*none*/) {
  resume_loop();
  return original(state, nullptr, nullptr);
}

}  // namespace

// clang-format off
#define REGISTER "_ZN9benchmark8internal25RegisterBenchmarkInternalE"
FRIENDS4_HOOK(register_pointer, on_register, REGISTER "PNS0_9BenchmarkE")
// Later versions pass a unique_ptr, and still later ones have Benchmark outside `internal`.
FRIENDS4_HOOK(register_owned, on_register, REGISTER "St10unique_ptrINS0_9BenchmarkESt14default_deleteIS2_EE")
FRIENDS4_HOOK(register_moved, on_register, REGISTER "St10unique_ptrINS_9BenchmarkESt14default_deleteIS2_EE")
FRIENDS4_HOOK(register_owned_libcxx, on_register, REGISTER "NSt3__110unique_ptrINS0_9BenchmarkENS1_14default_deleteIS3_EEEE")
FRIENDS4_HOOK(register_moved_libcxx, on_register, REGISTER "NSt3__110unique_ptrINS_9BenchmarkENS1_14default_deleteIS3_EEEE")

// The overloads take no reporter, one or two, and each comes again with a filter.
#define RUN_ALL "_ZN9benchmark22RunSpecifiedBenchmarksE"
#define RUN_ALL_1 RUN_ALL "PNS_17BenchmarkReporterE"
#define RUN_ALL_2 RUN_ALL_1 "S1_"
#define STRING "NSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE"
#define LIBCXX_STRING(std) "NSt3__112basic_stringIcN" std "11char_traitsIcEEN" std "9allocatorIcEEEE"
FRIENDS4_HOOK(run_all, on_run_all, RUN_ALL "v")
FRIENDS4_HOOK(run_all_1, on_run_all, RUN_ALL_1)
FRIENDS4_HOOK(run_all_2, on_run_all, RUN_ALL_2)
FRIENDS4_HOOK(run_some, on_run_all, RUN_ALL STRING)
FRIENDS4_HOOK(run_some_1, on_run_all, RUN_ALL_1 STRING)
FRIENDS4_HOOK(run_some_2, on_run_all, RUN_ALL_2 STRING)
FRIENDS4_HOOK(run_some_libcxx, on_run_all, RUN_ALL LIBCXX_STRING("S0_"))
FRIENDS4_HOOK(run_some_1_libcxx, on_run_all, RUN_ALL_1 LIBCXX_STRING("S2_"))
FRIENDS4_HOOK(run_some_2_libcxx, on_run_all, RUN_ALL_2 LIBCXX_STRING("S2_"))

FRIENDS4_HOOK(start_keep_running, on_loop_start, "_ZN9benchmark5State16StartKeepRunningEv")
FRIENDS4_HOOK(finish_keep_running, on_loop_finish, "_ZN9benchmark5State17FinishKeepRunningEv")
FRIENDS4_HOOK(pause_timing, on_pause, "_ZN9benchmark5State11PauseTimingEv")
FRIENDS4_HOOK(resume_timing, on_resume, "_ZN9benchmark5State12ResumeTimingEv")
// clang-format on
// NOLINTEND(bugprone-macro-parentheses, bugprone-reserved-identifier,
// readability-identifier-naming)

// benchmark::Initialize has two parameters or three, by version. The missing one is null.
[[gnu::weak]] void initialize_2(int*, char**) asm("_ZN9benchmark10InitializeEPiPPc");
[[gnu::weak]] void initialize_3(int*, char**,
                                void (*)()) asm("_ZN9benchmark10InitializeEPiPPcPFvvE");
[[gnu::weak]] void construct_reporter(void*) asm("_ZN9benchmark17BenchmarkReporterC2Ev");

namespace {

// Builds a BenchmarkReporter by hand, whose virtual functions all do nothing and return true. It
// replaces the default reporter, which many versions use after deleting it if they run twice.
void* silent_reporter() {
  using Method = bool (*)();
  constexpr int ample_size = 16;
  static Method vtable[ample_size];
  static void* reporter[ample_size];
  for (Method& method : vtable) method = [] { return true; };
  construct_reporter(reporter);
  reporter[0] = vtable;
  return reporter;
}

}  // namespace

void run_google_benchmark(int argc, char** argv) {
  initialize_3 != nullptr ? initialize_3(&argc, argv, nullptr) : initialize_2(&argc, argv);
  original_run_all_1()(silent_reporter(), nullptr, nullptr);  // RunSpecifiedBenchmarks(reporter)
}

}  // namespace friends4_agent
