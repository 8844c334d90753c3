// Samples the call stack, by the kernel's software clock, which needs no hardware counters.
//
// The kernel's own call chains need frame pointers, which optimised code lacks. So the kernel only
// interrupts the thread, which then unwinds itself as it would for an exception.
#include <execinfo.h>
#include <link.h>
#include <sys/ioctl.h>

#include <cerrno>
#include <climits>
#include <csetjmp>
#include <csignal>

#include "agent.hpp"
#include "core/support/meters/cpu_event.hpp"

namespace friends4_agent {
namespace {

constexpr long period_nanoseconds = 237'000;  // It is not round, so no loop keeps step with it.
constexpr int deepest_stack = 64;
constexpr int most_stacks = 1 << 14;
constexpr int own_frames = 3;  // `unwind`, `record_stack` and the signal trampoline.

struct Stack {
  long nanoseconds;
  int depth;
  void* frames[deepest_stack];
};

int sampling_clock = -1;
int sampling_error = 0;
bool samples_kernel = true;
Stack* stacks = nullptr;
int stack_count = 0;
[[gnu::tls_model("initial-exec")]] thread_local long cpu_time_at_last_sample = 0;

// Opens a clock that will send SIGTRAP after each period of CPU time. Returns -1 if it fails.
int open_sampling_clock() {
  perf_event_attr event{};
  event.type = PERF_TYPE_SOFTWARE;
  event.config = PERF_COUNT_SW_CPU_CLOCK;
  event.sample_period = period_nanoseconds;
  event.disabled = 1;
  event.exclude_kernel = samples_kernel ? 0 : 1;
#ifdef PERF_ATTR_SIZE_VER7  // The headers of Linux 5.13 and later.
  event.sigtrap = event.remove_on_exec = 1;
  return friends4::support::open_event(event);
#else
  errno = ENOSYS;
  return -1;
#endif
}

// This runs before `main`, so that every thread inherits the clock.
[[gnu::constructor]] void prepare_sampling() {
  if (!should_serve() || getenv("FRIENDS4_STACKS") == nullptr) return;
  sampling_clock = open_sampling_clock();
  if (sampling_clock >= 0) return;
  samples_kernel = false;  // Retry for user code only, which needs fewer privileges.
  sampling_clock = open_sampling_clock();
  sampling_error = sampling_clock < 0 ? errno : 0;
}

[[gnu::tls_model("initial-exec")]] thread_local sigjmp_buf* unwinding_escape = nullptr;
struct sigaction programs_own_action {};

// A fault during unwinding only cuts that stack short. For any other fault, restore the program's
// own handler, which gets the signal when the instruction is retried.
void on_segfault(int /*signal*/) {
  if (unwinding_escape != nullptr) siglongjmp(*unwinding_escape, 1);
  sigaction(SIGSEGV, &programs_own_action, nullptr);
}

// Fills `stack` with the current frames. Unwind tables may be wrong where nothing can throw, as
// where g++ realigns the stack for AVX. If `backtrace` then crashes, the frames so far are kept.
[[gnu::noinline]] void unwind(Stack& stack) {
  for (void*& frame : stack.frames) frame = nullptr;
  sigjmp_buf escape;
  if (sigsetjmp(escape, /*savemask=*/1) == 0) {
    unwinding_escape = &escape;
    backtrace(stack.frames, deepest_stack);
  }
  unwinding_escape = nullptr;
  stack.depth = 0;
  while (stack.depth < deepest_stack && stack.frames[stack.depth] != nullptr) ++stack.depth;
}

// Handles the clock's SIGTRAP. A stack is charged the CPU time since the last signal, since a long
// system call spans many periods but gives one signal. If only user code is sampled, it is charged
// one period, or else the kernel's time would go to whatever code runs next.
void record_stack(int /*signal*/) {
  const int saved_errno = errno;
  const long elapsed = nanoseconds_on(CLOCK_THREAD_CPUTIME_ID) - cpu_time_at_last_sample;
  const bool is_measured = is_region_open() && !is_in_set_up_or_pause();
  const int index = is_measured ? __atomic_fetch_add(&stack_count, 1, __ATOMIC_RELAXED) : 0;
  if (is_measured && index < most_stacks) {
    stacks[index].nanoseconds =
        samples_kernel && cpu_time_at_last_sample != 0 ? elapsed : period_nanoseconds;
    unwind(stacks[index]);
  }
  cpu_time_at_last_sample = nanoseconds_on(CLOCK_THREAD_CPUTIME_ID);
  errno = saved_errno;
}

// Writes a "loaded" line for each executable segment of the program or of one library.
int report_loaded_file(dl_phdr_info* file, size_t /*size*/, void* answers) {
  char path[PATH_MAX];  // Resolve links such as /proc/self, which differ in the reader's process.
  const bool is_resolved = realpath(file->dlpi_name, path) != nullptr;
  for (int index = 0; index < file->dlpi_phnum; ++index) {
    const auto& segment = file->dlpi_phdr[index];
    if (segment.p_type != PT_LOAD || (segment.p_flags & PF_X) == 0) continue;
    const unsigned long start = file->dlpi_addr + segment.p_vaddr;
    fprintf(static_cast<FILE*>(answers), "loaded %lu %lu %lu %s\n", start, start + segment.p_memsz,
            file->dlpi_addr, is_resolved ? path : file->dlpi_name);
  }
  return 0;
}

}  // namespace

void start_stack_sampling(FILE* answers) {
  fprintf(answers, "%d %d\n", sampling_error, samples_kernel ? 1 : 0);
  if (sampling_clock < 0) return;
  stacks = static_cast<Stack*>(calloc(most_stacks, sizeof(Stack)));
  backtrace(stacks[0].frames, 1);  // Load the unwinder now: that is unsafe in a signal handler.
  struct sigaction action {};
  action.sa_handler = record_stack;
  action.sa_flags = SA_RESTART;
  sigaction(SIGTRAP, &action, nullptr);
  action.sa_handler = on_segfault;
  sigaction(SIGSEGV, &action, &programs_own_action);
  ioctl(sampling_clock, PERF_EVENT_IOC_ENABLE, 0);
}

void report_stacks(FILE* answers) {
  if (stack_count > 0) dl_iterate_phdr(report_loaded_file, answers);
  for (int index = 0; index < stack_count && index < most_stacks; ++index) {
    fprintf(answers, "stack %ld", stacks[index].nanoseconds);
    for (int frame = own_frames; frame < stacks[index].depth; ++frame)
      fprintf(answers, " %lu", reinterpret_cast<unsigned long>(stacks[index].frames[frame]));
    fputc('\n', answers);
  }
  stack_count = 0;
}

}  // namespace friends4_agent
