// The steady time: Google Benchmark times a run of many boards.
#pragma once

#include <benchmark/benchmark.h>

#include <functional>

#include "core/support/meters/cpu_event.hpp"
#include "timing.hpp"

namespace friends4::bench {

/// All for one iteration.
struct Slice {
  double cpu_ns = 0;
  double wall_ns = 0;
  /// It waited, or other threads worked, so `cpu_ns` is not its whole cost.
  bool had_help = false;
  std::map<std::string, double> events = {};  ///< Those that the machine counts.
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

/// By the clock that suits most of them.
void add_slices(Timing& timing, const std::map<std::size_t, Slice>& by_round);

}  // namespace friends4::bench
