// The steady time: Google Benchmark times a run of many boards.
#pragma once

#include <benchmark/benchmark.h>
#include <sys/resource.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/support/meters/cpu_event.hpp"
#include "timing.hpp"

namespace friends4::bench {

/// One timed run. Its figures are per iteration.
struct Slice {
  double cpu_ns = 0;
  double wall_ns = 0;
  /// Whether the thread waited or other threads worked, so that `cpu_ns` is not the whole cost.
  bool had_help = false;
  std::map<std::string, double> events = {};  ///< The CPU events that this machine counts.
};

class SliceTimer : benchmark::BenchmarkReporter {
 public:
  SliceTimer() {
    events_["cycles"].open(PERF_COUNT_HW_CPU_CYCLES);
    events_["instructions"].open(PERF_COUNT_HW_INSTRUCTIONS);
    events_["branch_misses"].open(PERF_COUNT_HW_BRANCH_MISSES);
  }
  SliceTimer(const SliceTimer&) = delete;
  SliceTimer& operator=(const SliceTimer&) = delete;
  ~SliceTimer() override {
    for (const auto& [name, event] : events_) event.close();
  }

  Slice time(std::int64_t iterations, const std::function<void(benchmark::State&)>& loop) {
    Help before;
    Help after;
    const auto metered = [&](benchmark::State& state) {
      before = help_so_far();
      for (auto& [name, event] : events_) event.start();
      loop(state);
      for (auto& [name, event] : events_) event.stop();
      after = help_so_far();
    };
    benchmark::ClearRegisteredBenchmarks();
    benchmark::RegisterBenchmark("slice", metered)->Iterations(iterations);
    benchmark::RunSpecifiedBenchmarks(this, "slice");

    // Other threads seem to use this much even when they do no work: the two clocks are read at
    // different moments, and a joined thread may still be ending.
    constexpr double stray_nanoseconds = 200'000;
    const auto count = static_cast<double>(iterations);
    const double of_others = after.nanoseconds_of_others - before.nanoseconds_of_others;
    slice_.had_help = after.waits > before.waits ||
                      of_others > std::max(0.02 * slice_.cpu_ns * count, stray_nanoseconds);
    for (auto& [name, event] : events_) {
      if (event.count() > 0) slice_.events[name] = static_cast<double>(event.count()) / count;
      event.reset();
    }
    return slice_;
  }

 private:
  /// Running totals of what this thread's CPU time leaves out.
  struct Help {
    long waits = 0;
    double nanoseconds_of_others = 0;
  };

  static Help help_so_far() {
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

  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    slice_ = {runs.front().GetAdjustedCPUTime(), runs.front().GetAdjustedRealTime()};
  }

  std::map<std::string, support::CpuEvent> events_;
  Slice slice_;
};

/// Stores the slices in `timing`, by the wall clock if most of them had help.
inline void add_slices(Timing& timing, const std::map<std::size_t, Slice>& by_round) {
  const auto had_help = [](const auto& each) { return each.second.had_help; };
  timing.by_wall_clock = 2 * std::ranges::count_if(by_round, had_help) > std::ssize(by_round);
  for (const auto& [round, slice] : by_round) {
    timing.ns_per_board[round] = timing.by_wall_clock ? slice.wall_ns : slice.cpu_ns;
    for (const auto& [name, count] : slice.events) timing.events[name].push_back(count);
  }
}

/// The turns that one contender has had, which decide whether it runs in a round.
struct Turns {
  /// So many rounds give an interval even in a table of thousands.
  static constexpr std::size_t fewest_rounds = 24;
  static constexpr double enough_seconds = 2;

  std::size_t count = 0;
  double seconds = 0;
  double shortest = INFINITY;

  void add(double turn) { *this = {count + 1, seconds + turn, std::min(shortest, turn)}; }

  /// A slow contender skips rounds once it has had enough for an interval. Its period is a power of
  /// two, so that whenever it runs, all faster contenders run too.
  [[nodiscard]] bool sits_out(std::size_t round, double usual_turn) const {
    if (count < fewest_rounds && seconds < enough_seconds) return false;
    const auto times_as_long = static_cast<std::size_t>(shortest / usual_turn);
    return times_as_long > 2 && round % std::bit_ceil(times_as_long) != 0;
  }
};

}  // namespace friends4::bench
