// What is timed, for both friends4-benchmarks and friends4 bench.
#pragma once

#include <friends4/friends4.hpp>

#include <benchmark/benchmark.h>

#include <algorithm>

namespace friends4::bench {

inline constexpr std::size_t pool_cells = std::size_t{1} << 22;

/// Returns how many boards a pool needs to hold about `cells` cells. The default is too many for a
/// branch predictor to learn. Tiny boards count as 256 cells, to limit their number.
inline std::size_t pool_size(Size size, std::size_t cells = pool_cells) {
  return std::max<std::size_t>(cells / std::max<std::size_t>(size.area(), 256), 1);
}

using Rows = std::vector<std::string>;

/// Calls `solve(index)` once in each iteration. The index starts at `first`, and wraps to 0 at
/// `input_count`. Returns the sum of the answers, for the caller to check.
template <class Solve>
std::int64_t time_boards(benchmark::State& state, std::size_t first, std::size_t input_count,
                         Solve solve) {
  std::int64_t sum = 0;
  std::size_t index = first;
  for ([[maybe_unused]] auto iteration : state) {
    sum += static_cast<std::int64_t>(solve(index));
    if (++index == input_count) index = 0;
  }
  return sum;
}

/// Returns what `time_boards` must return, given the right answer for each board.
inline std::int64_t expected_sum(std::span<const int> answers, std::size_t first,
                                 std::int64_t iterations) {
  const auto count = static_cast<std::size_t>(iterations);
  std::int64_t sum = 0;
  for (std::size_t step = 0; step < std::min(count, answers.size()); ++step) {
    // This board is played in the iterations step, step + answers.size(), and so on.
    const auto visits = static_cast<std::int64_t>((count - step - 1) / answers.size() + 1);
    sum += visits * answers[(first + step) % answers.size()];
  }
  return sum;
}

}  // namespace friends4::bench
