#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

namespace friends4::bench {

/// The slices that one contender has run so far, which decide whether it skips a lap of the race.
class SliceHistory {
 public:
  /// This many laps are enough for a confidence interval, even in a table of thousands of rows.
  static constexpr std::size_t fewest_laps = 24;

  void add(double seconds) {
    ++count_;
    total_seconds_ += seconds;
    shortest_seconds_ = std::min(shortest_seconds_, seconds);
  }

  /// Once it has been measured enough, a contender whose slices take N times as long as planned
  /// runs only every Nth lap, if N is 3 or more. N is rounded up to a power of two, so that all
  /// faster contenders run in the same laps and can be compared with it.
  [[nodiscard]] bool skips_lap(std::size_t lap, double planned_slice_seconds) const {
    constexpr double enough_seconds = 2;
    if (count_ < fewest_laps && total_seconds_ < enough_seconds) return false;
    const auto times_as_long = static_cast<std::size_t>(shortest_seconds_ / planned_slice_seconds);
    return times_as_long > 2 && lap % std::bit_ceil(times_as_long) != 0;
  }

 private:
  std::size_t count_ = 0;
  double total_seconds_ = 0;
  double shortest_seconds_ = INFINITY;
};

}  // namespace friends4::bench
