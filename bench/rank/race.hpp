// Measuring: short slices of each contender, interleaved, on one pool of boards.
#pragma once

#include <friends4/friends4.hpp>

#include <functional>

#include "rank/timings.hpp"

namespace friends4::bench {

struct RacePlan {
  double seconds = 0;  ///< For all contenders together. One that needs more for a board gets it.
  /// Whether any run of boards stands for the pool. If not, each slice takes the whole pool.
  bool uniform_boards = true;
  std::function<void(double)> progress = [](double /*fraction*/) {};
};

/// Throws Finding if a contender's answers differ from those of `solve`.
std::vector<Timing> race(std::span<const Representation> contenders, std::span<const Board> pool,
                         const RacePlan& plan);

}  // namespace friends4::bench
