// Steers one sample, and measures of its timed loop what the library does not.
#include <pthread.h>

#include "agent.hpp"

// glibc has this from version 2.32 on.
[[gnu::weak]] extern char has_never_had_threads asm("__libc_single_threaded");

namespace friends4_agent {
namespace {

long cpu_time_of_other_threads() {
  // The two clocks are read at different moments, which would pass for a little work.
  if (&has_never_had_threads != nullptr && has_never_had_threads != 0) return 0;
  return nanoseconds_on(CLOCK_PROCESS_CPUTIME_ID) - nanoseconds_on(CLOCK_THREAD_CPUTIME_ID);
}

// A run is one call of the benchmark's function, and a family is one registered benchmark.
struct Sample {
  long wanted_iterations = 0;
  int namesakes_to_come = 0;
  const void* latest_family = nullptr;
  const void* wanted_family = nullptr;
  // Repetitions and a MemoryManager make the library call the function again.
  bool first_run_is_over = false;
  int threads_in_run = 0;  // Unlike the next, this includes threads that are paused.
  int threads_in_loop = 0;
  long loop_start = 0;

  long iterations = 0;  // In the first run, on all threads.
  long helper_nanoseconds = 0;
  long latest_loop = 0;  // In nanoseconds, with the pauses.
  // The shortest times are taken only from the runs with the most iterations.
  long most_iterations = 0;
  long shortest_loop = 0;
  long shortest_set_up = 0;
};

Sample sample;
pthread_mutex_t sample_mutex = PTHREAD_MUTEX_INITIALIZER;

struct Thread {
  bool runs_wanted_family;
  bool in_measured_loop;
  bool paused;
  long run_start;
  long iterations;
};
[[gnu::tls_model("initial-exec")]] thread_local Thread thread;

void note_length_of_run() {
  if (sample.threads_in_run > 0 || thread.iterations < sample.most_iterations) return;
  const long set_up = nanoseconds_on(CLOCK_MONOTONIC) - thread.run_start - sample.latest_loop;
  const bool is_first = thread.iterations > sample.most_iterations;
  sample.most_iterations = thread.iterations;
  if (is_first || sample.latest_loop < sample.shortest_loop)
    sample.shortest_loop = sample.latest_loop;
  if (is_first || set_up < sample.shortest_set_up) sample.shortest_set_up = set_up;
}

}  // namespace

void begin_sample(long iterations, int namesake) {
  sample = {.wanted_iterations = iterations, .namesakes_to_come = namesake};
}

void report_loop(FILE* answers) {
  fprintf(answers, "\nloop %ld %ld %ld %ld\n", sample.iterations, sample.helper_nanoseconds,
          sample.shortest_loop, sample.shortest_set_up);
}

// The iterations are only ever raised, so fixed ones hold and the library can reach a MinTime.
long begin_run(const void* family, long library_iterations) {
  pthread_mutex_lock(&sample_mutex);
  if (family != sample.latest_family && --sample.namesakes_to_come == 0)
    sample.wanted_family = family;
  sample.latest_family = family;
  thread.runs_wanted_family = family == sample.wanted_family;
  pthread_mutex_unlock(&sample_mutex);
  const bool raise = thread.runs_wanted_family && sample.wanted_iterations > library_iterations;
  thread.run_start = nanoseconds_on(CLOCK_MONOTONIC);
  return thread.iterations = raise ? sample.wanted_iterations : library_iterations;
}

void end_run(const void* family) {
  pause_loop();  // A benchmark that fails may leave its loop by `break`.
  pthread_mutex_lock(&sample_mutex);
  if (family == sample.wanted_family) {
    note_length_of_run();
    sample.first_run_is_over = true;
  }
  pthread_mutex_unlock(&sample_mutex);
  thread = {};
}

void begin_loop() {
  pthread_mutex_lock(&sample_mutex);
  thread.runs_wanted_family = sample.latest_family == sample.wanted_family;
  if (thread.runs_wanted_family && sample.threads_in_run++ == 0)
    sample.loop_start = nanoseconds_on(CLOCK_MONOTONIC);
  thread.in_measured_loop = thread.runs_wanted_family && !sample.first_run_is_over;
  pthread_mutex_unlock(&sample_mutex);
  thread.paused = true;
  resume_loop();
}

void end_loop(long iterations) {
  if (!thread.runs_wanted_family) return;
  pause_loop();
  pthread_mutex_lock(&sample_mutex);
  if (thread.in_measured_loop) sample.iterations += iterations;
  if (--sample.threads_in_run == 0)
    sample.latest_loop = nanoseconds_on(CLOCK_MONOTONIC) - sample.loop_start;
  pthread_mutex_unlock(&sample_mutex);
  thread.in_measured_loop = false;
}

bool is_outside_loop() {
  return thread.runs_wanted_family && (!thread.in_measured_loop || thread.paused);
}

// A shared library also calls these itself, just outside the loop.
void pause_loop() {
  if (!thread.in_measured_loop || thread.paused) return;
  thread.paused = true;
  pthread_mutex_lock(&sample_mutex);
  if (--sample.threads_in_loop == 0) {
    close_region();
    sample.helper_nanoseconds += cpu_time_of_other_threads();
  }
  pthread_mutex_unlock(&sample_mutex);
}

// Any thread may open the region: with a ThreadRunner, the main one may never enter the loop.
void resume_loop() {
  if (!thread.in_measured_loop || !thread.paused) return;
  thread.paused = false;
  pthread_mutex_lock(&sample_mutex);
  if (sample.threads_in_loop++ == 0) {
    sample.helper_nanoseconds -= cpu_time_of_other_threads();
    open_region();
  }
  pthread_mutex_unlock(&sample_mutex);
}

}  // namespace friends4_agent
