#include <fcntl.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <climits>
#include <cstring>
#include <initializer_list>

#include "agent.hpp"

namespace friends4_agent {
namespace {

constexpr int request_descriptor = 3;
constexpr int answer_descriptor = 4;
constexpr const char* serve_variable = "FRIENDS4_SERVE";

int core_to_pin_to = -1;

struct Usage {
  long cpu_nanoseconds = nanoseconds_on(CLOCK_PROCESS_CPUTIME_ID);
  long thread_nanoseconds = nanoseconds_on(CLOCK_THREAD_CPUTIME_ID);
  long waits = 0;
};

Usage usage_so_far() {
  Usage usage;
  rusage own{};
  rusage children{};
  getrusage(RUSAGE_SELF, &own);
  getrusage(RUSAGE_CHILDREN, &children);
  for (const timeval& time : {children.ru_utime, children.ru_stime})
    usage.cpu_nanoseconds += time.tv_sec * 1'000'000'000 + time.tv_usec * 1000;
  usage.waits = own.ru_nvcsw + children.ru_nvcsw;
  return usage;
}

// Returns the total that this process wrote to files, pipes and sockets, or LONG_MAX if unknown.
long bytes_written() {
  char counts[256] = {};
  long bytes = LONG_MAX;
  const int file = open("/proc/self/io", O_RDONLY | O_CLOEXEC);
  if (read(file, counts, sizeof counts - 1) > 0) sscanf(counts, "rchar: %*d wchar: %ld", &bytes);
  close(file);
  return bytes;
}

// Runs the sample that one line asks for, and writes the answer. agent.hpp has both formats.
void answer_request(char* request, FILE* answers, const cpu_set_t& all_cores) {
  constexpr int most_fields = 32;
  char* fields[most_fields + 1] = {};
  int count = 0;
  while (request != nullptr && count < most_fields) fields[count++] = strsep(&request, "\t\n");
  long iterations = 0;
  int occurrence = 0;
  sscanf(fields[0], "%ld %d %d", &iterations, &occurrence, &core_to_pin_to);

  sched_setaffinity(0, sizeof all_cores, &all_cores);  // Undo the last request's pinning.
  begin_sample(iterations, occurrence);
  reset_meters();
  const Usage before = usage_so_far();
  run_google_benchmark(count, fields);  // The first field stands in for the program's name.
  const Usage after = usage_so_far();
  report_loop(answers);
  report_meters(answers);
  report_stacks(answers);
  fprintf(answers, "usage %ld %ld %ld\n", after.cpu_nanoseconds - before.cpu_nanoseconds,
          after.thread_nanoseconds - before.thread_nanoseconds, after.waits - before.waits);
  fflush(answers);  // So that bytes_written includes the lines above.
  fprintf(answers, "done %ld\n", bytes_written());
  fflush(answers);
}

}  // namespace

bool should_serve() { return getenv(serve_variable) != nullptr; }

// This is called only as a timed loop starts, so that the sides can do their set-up on any core.
void pin_to_requested_core() {
  const int core = __atomic_exchange_n(&core_to_pin_to, -1, __ATOMIC_RELAXED);
  if (core < 0) return;
  cpu_set_t chosen;
  CPU_ZERO(&chosen);
  CPU_SET(core, &chosen);
  sched_setaffinity(0, sizeof chosen, &chosen);
}

void serve() {
  unsetenv(serve_variable);  // Serve only once, and not in child processes.
  cpu_set_t all_cores;
  sched_getaffinity(0, sizeof all_cores, &all_cores);
  FILE* const answers = fdopen(answer_descriptor, "w");
  start_meters();
  start_stack_sampling(answers);
  fputs("ready\n", answers);
  fflush(answers);

  FILE* const requests = fdopen(request_descriptor, "r");
  char* request = nullptr;
  for (size_t capacity = 0; getline(&request, &capacity, requests) > 1;)  // 1 is an empty line.
    answer_request(request, answers, all_cores);
  free(request);
}

}  // namespace friends4_agent
