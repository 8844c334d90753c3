#include "slices.hpp"

#include <sys/resource.h>

namespace friends4::bench {
namespace {

struct SliceRecorder : benchmark::BenchmarkReporter {
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    slice = {runs.front().GetAdjustedCPUTime(), runs.front().GetAdjustedRealTime()};
  }
  Slice slice;
};

/// Running totals of what this thread's CPU time leaves out.
struct HiddenCost {
  long waits = 0;  // Voluntary context switches.
  double other_threads_ns = 0;
};

HiddenCost hidden_cost_so_far() {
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
  HiddenCost before;
  HiddenCost after;
  const auto metered = [&](benchmark::State& state) {
    before = hidden_cost_so_far();
    for (auto& [name, event] : events_) event.start();
    loop(state);
    for (auto& [name, event] : events_) event.stop();
    after = hidden_cost_so_far();
  };
  SliceRecorder reporter;
  benchmark::ClearRegisteredBenchmarks();
  benchmark::RegisterBenchmark("slice", metered)->Iterations(iterations);
  benchmark::RunSpecifiedBenchmarks(&reporter, "slice");

  // Other threads worked if their CPU time is over 2% of this one's, and over the noise when idle:
  // the two clocks are read at different moments, and a joined thread may still be ending.
  constexpr double idle_noise_ns = 200'000;
  Slice slice = reporter.slice;
  const auto count = static_cast<double>(iterations);
  const double others_ns = after.other_threads_ns - before.other_threads_ns;
  const bool others_worked = others_ns > std::max(0.02 * slice.cpu_ns * count, idle_noise_ns);
  slice.needs_wall_clock = after.waits > before.waits || others_worked;
  for (auto& [name, event] : events_) {
    if (event.count() > 0) slice.events[name] = static_cast<double>(event.count()) / count;
    event.reset();
  }
  return slice;
}

void store_slices(Timing& timing, const std::map<std::size_t, Slice>& by_lap) {
  const auto needs_wall = [](const auto& each) { return each.second.needs_wall_clock; };
  timing.by_wall_clock = 2 * std::ranges::count_if(by_lap, needs_wall) > std::ssize(by_lap);
  for (const auto& [lap, slice] : by_lap) {
    timing.ns_per_board[lap] = timing.by_wall_clock ? slice.wall_ns : slice.cpu_ns;
    for (const auto& [name, count] : slice.events) timing.events[name].push_back(count);
  }
}

}  // namespace friends4::bench
