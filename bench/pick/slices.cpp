#include "slices.hpp"

#include <sys/resource.h>

namespace friends4::bench {
namespace {

struct SliceReporter : benchmark::BenchmarkReporter {
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    slice = {runs.front().GetAdjustedCPUTime(), runs.front().GetAdjustedRealTime()};
  }
  Slice slice;
};

/// Running totals of what this thread's CPU time leaves out.
struct Help {
  long waits = 0;
  double nanoseconds_of_others = 0;
};

Help help_so_far() {
  const auto nanoseconds_on = [](clockid_t clock) {
    timespec now{};
    clock_gettime(clock, &now);
    return 1e9 * static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec);
  };
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return {usage.ru_nvcsw,
          nanoseconds_on(CLOCK_PROCESS_CPUTIME_ID) - nanoseconds_on(CLOCK_THREAD_CPUTIME_ID)};
}

}  // namespace

SliceTimer::SliceTimer() {
  events_["cycles"].open(PERF_COUNT_HW_CPU_CYCLES);
  events_["instructions"].open(PERF_COUNT_HW_INSTRUCTIONS);
  events_["branch_misses"].open(PERF_COUNT_HW_BRANCH_MISSES);
}

SliceTimer::~SliceTimer() {
  for (const auto& [name, event] : events_) event.close();
}

Slice SliceTimer::time(std::int64_t iterations,
                       const std::function<void(benchmark::State&)>& loop) {
  Help before;
  Help after;
  const auto metered = [&](benchmark::State& state) {
    before = help_so_far();
    for (auto& [name, event] : events_) event.start();
    loop(state);
    for (auto& [name, event] : events_) event.stop();
    after = help_so_far();
  };
  SliceReporter reporter;
  benchmark::ClearRegisteredBenchmarks();
  benchmark::RegisterBenchmark("slice", metered)->Iterations(iterations);
  benchmark::RunSpecifiedBenchmarks(&reporter, "slice");

  // Other threads seem to use this much even when they do no work: the two clocks are read at
  // different moments, and a joined thread may still be ending.
  constexpr double stray_nanoseconds = 200'000;
  Slice slice = reporter.slice;
  const auto count = static_cast<double>(iterations);
  const double of_others = after.nanoseconds_of_others - before.nanoseconds_of_others;
  slice.had_help = after.waits > before.waits ||
                   of_others > std::max(0.02 * slice.cpu_ns * count, stray_nanoseconds);
  for (auto& [name, event] : events_) {
    if (event.count() > 0) slice.events[name] = static_cast<double>(event.count()) / count;
    event.reset();
  }
  return slice;
}

void add_slices(Timing& timing, const std::map<std::size_t, Slice>& by_round) {
  const auto had_help = [](const auto& each) { return each.second.had_help; };
  timing.by_wall_clock = 2 * std::ranges::count_if(by_round, had_help) > std::ssize(by_round);
  for (const auto& [round, slice] : by_round) {
    timing.ns_per_board[round] = timing.by_wall_clock ? slice.wall_ns : slice.cpu_ns;
    for (const auto& [name, count] : slice.events) timing.events[name].push_back(count);
  }
}

}  // namespace friends4::bench
