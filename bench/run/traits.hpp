// What a benchmark does besides computing, which decides how it may be measured.
#pragma once

#include "sample.hpp"

namespace friends4::bench {

struct Traits {
  bool takes_agent = true;
  /// It writes files, or fails beside another copy. So only one side may be alive at a time.
  bool is_exclusive = false;
  bool has_helpers = false;  ///< It has threads or child processes, so it must not be pinned.
  bool waits = false;        ///< It waits in its timed loop.
  bool may_wait = false;     ///< It waits somewhere, perhaps only in its set-up.

  /// Without workers, each sample is a new process.
  [[nodiscard]] bool keeps_workers() const { return takes_agent && !is_exclusive; }
  /// Whether its CPU time may leave out a part of its cost.
  [[nodiscard]] bool needs_wall_clock() const { return waits || has_helpers; }
  /// Whether the sides can run at once on one core, without changing what either reports.
  [[nodiscard]] bool can_share_core() const { return keeps_workers() && !has_helpers && !may_wait; }

  /// Adds what a first run or a full run shows.
  void learn(const Sample& run) {
    if (!run.ran()) return;
    constexpr long waits_of_any_process = 4;  // It waits to start, to change core and to end.
    constexpr double seconds_of_idle_threads = 0.001;
    constexpr double least_part = 0.02;
    const support::Usage& usage = run.usage;
    const Series& series = *run.series;

    is_exclusive |= usage.bytes_written > 0;
    const double helper_seconds = usage.cpu_seconds - usage.main_thread_seconds;
    has_helpers |=
        uses_threads(series.name) ||
        helper_seconds > std::max(seconds_of_idle_threads, least_part * usage.cpu_seconds);
    const bool gave_up_core = usage.waits > waits_of_any_process;
    may_wait |= gave_up_core || series.by_wall_clock;
    // The wall time alone would also grow on a busy machine.
    if (gave_up_core && !run.shared_core && !series.times.empty() && !series.wall_times.empty())
      waits |= mean(series.wall_times) > (1 + least_part) * mean(series.times);
  }
};

}  // namespace friends4::bench
