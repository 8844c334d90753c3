// The steady time: Google Benchmark times a run of many boards.
#pragma once

#include <benchmark/benchmark.h>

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

class SliceTimer {
 public:
  SliceTimer();
  SliceTimer(const SliceTimer&) = delete;
  SliceTimer& operator=(const SliceTimer&) = delete;
  ~SliceTimer();

  Slice time(std::int64_t iterations, const std::function<void(benchmark::State&)>& loop);

 private:
  std::map<std::string, support::CpuEvent> events_;
};

/// Stores the slices in `timing`, by the wall clock if most of them had help.
void add_slices(Timing& timing, const std::map<std::size_t, Slice>& by_round);

}  // namespace friends4::bench
