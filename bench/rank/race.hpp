// Measuring: short slices of each contender, interleaved, on one pool of boards.
#pragma once

#include <friends4/friends4.hpp>

#include <functional>

#include "programs/solution/cpp_build.hpp"
#include "rank/timings.hpp"

namespace friends4::bench {

/// One of our representations, or a user's solution.
struct Contender {
  std::string name;
  const Representation* representation = nullptr;
  programs::SolutionEntry solution = nullptr;
};

std::vector<Contender> our_contenders();

struct RacePlan {
  double seconds = 0;  ///< For all contenders together. One that needs more for a board gets it.
  /// Whether any run of boards stands for the pool. If not, each slice takes the whole pool.
  bool uniform_boards = true;
  std::function<void(double)> progress = [](double /*fraction*/) {};
};

/// Throws Finding if a contender's answers differ from those of `solve`.
std::vector<Timing> race(std::span<const Contender> contenders, std::span<const Board> pool,
                         const RacePlan& plan);

}  // namespace friends4::bench
