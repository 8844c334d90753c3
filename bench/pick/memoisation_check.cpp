// Detects a solution that caches its answers. The race plays each board many times, so it would
// time only that solution's look-ups.
#include "bench/stats/statistics.hpp"
#include "core/support/process/process.hpp"
#include "race.hpp"

namespace friends4::bench {
namespace {

// Shifting the letters gives a board that is new to the solution, but takes the same branches.
std::vector<std::string> in_other_letters(const Board& board, int shift) {
  constexpr int letters = 26;
  std::vector<std::string> rows = board.to_rows();
  for (std::string& row : rows) {
    for (char& cell : row) cell = static_cast<char>('A' + (cell - 'A' + shift) % letters);
  }
  return rows;
}

}  // namespace

double speedup_on_repeat(props::SolutionEntry solution, std::span<const Board> pool) {
  constexpr int trials = 12;
  std::vector<double> speedups;
  for (int trial = 0; trial < trials; ++trial) {
    const auto seconds_for = [&](int shift) {
      std::vector<std::string> rows = in_other_letters(pool[trial % pool.size()], shift);
      const auto start = support::Clock::now();
      solution(rows);
      return support::seconds_since(start);
    };
    // Warm up on the board in other letters, then time it twice in letters that are new to the
    // solution. Both timings use the same letters, since the time may depend on them.
    const int new_shift = 2 * trial + 2;
    for (const int warm_up_shift : {0, new_shift - 1}) seconds_for(warm_up_shift);
    const double first_time = seconds_for(new_shift);
    speedups.push_back(first_time / seconds_for(new_shift));
  }
  return median(speedups);
}

}  // namespace friends4::bench
