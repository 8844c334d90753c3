// Sets the iterations of one sample, and follows its threads in and out of the timed loop.
#include <pthread.h>

#include "agent.hpp"

// glibc has this from version 2.32 on. Before that, its address is null.
[[gnu::weak]] extern char has_never_had_threads asm("__libc_single_threaded");

namespace friends4_agent {
namespace {

long cpu_time_of_other_threads() {
  // The two clocks are read in turn, so they differ even with one thread. Return an exact 0 then.
  if (&has_never_had_threads != nullptr && has_never_had_threads != 0) return 0;
  return nanoseconds_on(CLOCK_PROCESS_CPUTIME_ID) - nanoseconds_on(CLOCK_THREAD_CPUTIME_ID);
}

struct Sample {
  long wanted_iterations = 0;
  int families_until_wanted = 0;  // Counts down from the request's OCCURRENCE.
  const void* latest_family = nullptr;
  const void* wanted_family = nullptr;
  // The meters count only the first run. Repetitions and a MemoryManager cause further ones.
  bool first_run_is_over = false;
  int threads_in_loop = 0;  // Paused or not.
  int threads_unpaused = 0;
  long loop_start = 0;

  long iterations = 0;  // In the first run, on all threads.
  long helper_nanoseconds = 0;
  long latest_loop_ns = 0;  // Including its pauses.
  long most_iterations = 0;
  long shortest_loop_ns = 0;
  long shortest_set_up_ns = 0;
};

Sample sample;  // The current one. All threads share it.
pthread_mutex_t sample_mutex = PTHREAD_MUTEX_INITIALIZER;

struct Thread {
  bool runs_wanted_family;
  bool in_measured_loop;
  bool paused;
  long run_start;
  long iterations;
};
[[gnu::tls_model("initial-exec")]] thread_local Thread thread;

// Once the last thread has left the loop, records the time in it and the time outside it. Only the
// runs with the most iterations count, since the others are the library's trials.
void update_shortest_times() {
  if (sample.threads_in_loop > 0 || thread.iterations < sample.most_iterations) return;
  const long set_up = nanoseconds_on(CLOCK_MONOTONIC) - thread.run_start - sample.latest_loop_ns;
  const bool is_new_maximum = thread.iterations > sample.most_iterations;
  sample.most_iterations = thread.iterations;
  if (is_new_maximum || sample.latest_loop_ns < sample.shortest_loop_ns)
    sample.shortest_loop_ns = sample.latest_loop_ns;
  if (is_new_maximum || set_up < sample.shortest_set_up_ns) sample.shortest_set_up_ns = set_up;
}

}  // namespace

void begin_sample(long iterations, int occurrence) {
  sample = {.wanted_iterations = iterations, .families_until_wanted = occurrence};
}

void report_loop(FILE* answers) {
  fprintf(answers, "\nloop %ld %ld %ld %ld\n", sample.iterations, sample.helper_nanoseconds,
          sample.shortest_loop_ns, sample.shortest_set_up_ns);
}

// The filter selects every benchmark (family) of one name, and the request wants the Nth to run.
// Iterations are only ever raised, so that the library can still reach a benchmark's own MinTime.
long begin_run(const void* family, long library_iterations) {
  pthread_mutex_lock(&sample_mutex);
  if (family != sample.latest_family && --sample.families_until_wanted == 0)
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
    update_shortest_times();
    sample.first_run_is_over = true;
  }
  pthread_mutex_unlock(&sample_mutex);
  thread = {};
}

void begin_loop() {
  pthread_mutex_lock(&sample_mutex);
  // Set this again, since a thread that the benchmark started itself has not called begin_run.
  thread.runs_wanted_family = sample.latest_family == sample.wanted_family;
  if (thread.runs_wanted_family && sample.threads_in_loop++ == 0)
    sample.loop_start = nanoseconds_on(CLOCK_MONOTONIC);
  thread.in_measured_loop = thread.runs_wanted_family && !sample.first_run_is_over;
  pthread_mutex_unlock(&sample_mutex);
  thread.paused = true;  // Entering the loop is the same as resuming from a pause.
  resume_loop();
}

void end_loop(long iterations) {
  if (!thread.runs_wanted_family) return;
  pause_loop();
  pthread_mutex_lock(&sample_mutex);
  if (thread.in_measured_loop) sample.iterations += iterations;
  if (--sample.threads_in_loop == 0)
    sample.latest_loop_ns = nanoseconds_on(CLOCK_MONOTONIC) - sample.loop_start;
  pthread_mutex_unlock(&sample_mutex);
  thread.in_measured_loop = false;
}

bool is_in_set_up_or_pause() {
  return thread.runs_wanted_family && (!thread.in_measured_loop || thread.paused);
}

// The last thread to pause stops the meters. Calls outside the loop are ignored: a shared Google
// Benchmark calls PauseTiming and ResumeTiming there itself.
void pause_loop() {
  if (!thread.in_measured_loop || thread.paused) return;
  thread.paused = true;
  pthread_mutex_lock(&sample_mutex);
  if (--sample.threads_unpaused == 0) {
    close_region();
    sample.helper_nanoseconds += cpu_time_of_other_threads();
  }
  pthread_mutex_unlock(&sample_mutex);
}

// The first thread to resume starts the meters. With a ThreadRunner, that need not be the main one.
void resume_loop() {
  if (!thread.in_measured_loop || !thread.paused) return;
  thread.paused = false;
  pthread_mutex_lock(&sample_mutex);
  if (sample.threads_unpaused++ == 0) {
    sample.helper_nanoseconds -= cpu_time_of_other_threads();  // pause_loop adds the end time.
    open_region();
  }
  pthread_mutex_unlock(&sample_mutex);
}

}  // namespace friends4_agent
