// Detects a solution that remembers its answers. A pool comes round many times, so the race would
// time only its look-ups.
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
  std::vector<double> gains;
  for (int trial = 0; trial < trials; ++trial) {
    const auto seconds_for = [&](int shift) {
      std::vector<std::string> rows = in_other_letters(pool[trial % pool.size()], shift);
      const auto start = support::Clock::now();
      solution(rows);
      return support::seconds_since(start);
    };
    // Both timed calls have the same letters, since an honest cost may depend on them.
    for (const int warm_up : {0, 2 * trial + 1}) seconds_for(warm_up);
    const double unseen = seconds_for(2 * trial + 2);
    gains.push_back(unseen / seconds_for(2 * trial + 2));
  }
  return median(gains);
}

}  // namespace friends4::bench
