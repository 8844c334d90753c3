// The steady run: Google Benchmark times a slice, which is many boards played back to back.
#pragma once

#include <benchmark/benchmark.h>

#include "core/support/meters/cpu_event.hpp"
#include "timing.hpp"

namespace friends4::bench {

/// The result of one slice. Its figures are per board.
struct Slice {
  double cpu_ns = 0;
  double wall_ns = 0;
  /// Whether the thread waited or other threads worked, so that `cpu_ns` is not the whole cost.
  bool needs_wall_clock = false;
  std::map<std::string, double> events = {};  ///< The CPU events that this machine counts.
};

class SliceTimer {
 public:
  SliceTimer();
  SliceTimer(const SliceTimer&) = delete;
  SliceTimer& operator=(const SliceTimer&) = delete;
  ~SliceTimer();

  /// Runs `loop` once as a Google Benchmark, and counts the CPU's events meanwhile.
  Slice time(std::int64_t iterations, const std::function<void(benchmark::State&)>& loop);

 private:
  std::map<std::string, support::CpuEvent> events_;
};

/// Stores the slices' events and times: wall times if most slices need them, or else CPU times.
void store_slices(Timing& timing, const std::map<std::size_t, Slice>& by_lap);

}  // namespace friends4::bench
