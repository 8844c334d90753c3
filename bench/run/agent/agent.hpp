// The agent runs inside the user's program, and keeps it alive as a worker. It uses only the C
// library, since the program may have any C++ one. ../worker.hpp is its other end.
// It answers on descriptor 4, and starts with a greeting:
//
//     ERRNO WITH_KERNEL                 its rights to sample, which FRIENDS4_STACKS asks for
//     ready
//
// Each line on descriptor 3 then asks for a sample. NAMESAKE tells which of the benchmarks that the
// flags select is meant, from 1. CORE is -1 for all. An empty line lets the program end.
//
//     ITERATIONS NAMESAKE CORE <tab> FLAG <tab> FLAG ...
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

// hooks.cpp

/// Has the library read these flags, and run the benchmarks that they select.
void run_library(int argc, char** argv);

// serve.cpp

/// Whether the program was started to be a worker, and is not yet one.
bool is_wanted();
/// Answers requests, up to an empty one.
void serve();
/// Moves this thread to the core of the request, once for each request.
void pin();

// loop.cpp

/// Forgets the last sample.
void begin_sample(long iterations, int namesake);
void report_loop(FILE* answers);

/// These surround a benchmark's function on each thread. The first returns the iterations to run.
long begin_run(const void* family, long library_iterations);
void end_run(const void* family);

/// These surround the timed loop, and each pause in it.
void begin_loop();
void end_loop(long iterations);
void pause_loop();
void resume_loop();
/// Whether this thread runs the benchmark's function, but is in its set-up or a pause.
bool is_outside_loop();

// meters.cpp. The region is open while any thread is in the timed loop.

void start_meters();
void reset_meters();
void open_region();
void close_region();
bool is_region_open();
void report_meters(FILE* answers);

// stacks.cpp

void start_sampling(FILE* answers);
void report_stacks(FILE* answers);

}  // namespace friends4_agent
