// The agent runs inside the user's program, and keeps it alive as a worker. It uses only the C
// library, since the program may have any C++ one. ../worker.hpp is its other end.
// It answers on descriptor 4, and starts with a greeting:
//
//     ERRNO WITH_KERNEL                 whether it may sample stacks, if FRIENDS4_STACKS is set
//     ready
//
// Each line on descriptor 3 then asks for a sample. If the flags select several benchmarks of one
// name, OCCURRENCE picks one, from 1. CORE is -1 for any. An empty line lets the program end.
//
//     ITERATIONS OCCURRENCE CORE <tab> FLAG <tab> FLAG ...
//
// The library writes its JSON, and the agent adds what it has measured itself:
//
//     loop ITERATIONS HELPER_CPU_NS LOOP_NS SET_UP_NS
//     METRIC TOTAL                      for each meter that it has
//     loaded START END BASE PATH        for each file of code, if there are stacks
//     stack NS ADDRESS...               for each sample of the stack, the innermost frame first
//     usage CPU_NS THREAD_CPU_NS WAITS  over the request, with other threads and child processes
//     done BYTES                        all that the program had written, up to this line
#pragma once

#include <cstdio>
#include <cstdlib>
#include <ctime>

namespace friends4_agent {

inline long nanoseconds_on(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

/// Makes Google Benchmark parse these flags, and run the benchmarks that they select.
void run_google_benchmark(int argc, char** argv);

/// Whether the program was started to be a worker, and is not yet one.
bool should_serve();
/// Sends the greeting, and answers requests until an empty one comes.
void serve();
/// Pins this thread to the request's core. Further calls in the same request do nothing.
void pin_to_requested_core();

/// Forgets the last sample, and notes what the new request asks for.
void begin_sample(long iterations, int occurrence);
void report_loop(FILE* answers);  ///< Writes the "loop" line.

/// A run is one call of a benchmark's function on one thread. `family` is the library's object for
/// the registered benchmark. begin_run returns how many iterations to run.
long begin_run(const void* family, long library_iterations);
void end_run(const void* family);

/// These surround the timed loop, and each pause in it.
void begin_loop();
void end_loop(long iterations);
void pause_loop();
void resume_loop();
/// Whether this thread runs the requested benchmark's function, but is not being measured.
bool is_in_set_up_or_pause();

/// The "region" is open while any thread is in the timed loop, unpaused. Meters count only then.
void start_meters();
void reset_meters();
void open_region();
void close_region();
bool is_region_open();
void report_meters(FILE* answers);

/// Writes the first line of the greeting, and starts to sample stacks if that was asked for.
void start_stack_sampling(FILE* answers);
void report_stacks(FILE* answers);

}  // namespace friends4_agent
