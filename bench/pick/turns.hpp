#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

namespace friends4::bench {

/// The turns that one contender has had, which decide whether it runs in a round.
class Turns {
 public:
  /// So many rounds give an interval even in a table of thousands.
  static constexpr std::size_t fewest_rounds = 24;

  void add(double seconds) {
    ++count_;
    seconds_ += seconds;
    shortest_ = std::min(shortest_, seconds);
  }

  /// A slow contender skips rounds once it has had enough for an interval. Its period is a power of
  /// two, so that whenever it runs, all faster contenders run too.
  [[nodiscard]] bool sits_out(std::size_t round, double usual_turn) const {
    constexpr double enough_seconds = 2;
    if (count_ < fewest_rounds && seconds_ < enough_seconds) return false;
    const auto times_as_long = static_cast<std::size_t>(shortest_ / usual_turn);
    return times_as_long > 2 && round % std::bit_ceil(times_as_long) != 0;
  }

 private:
  std::size_t count_ = 0;
  double seconds_ = 0;
  double shortest_ = INFINITY;
};

}  // namespace friends4::bench
