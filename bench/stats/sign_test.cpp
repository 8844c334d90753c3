#include "sign_test.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace friends4::bench {

// This is a test by betting. To show that the median is below some bound, bet a fraction of your
// wealth on each value being below it. If the bound were the median, the bets would be fair, and
// the chance of ever multiplying the wealth by 1 / alpha would be at most alpha (Ville's
// inequality). The wealth is split among several stakes, since high ones win soonest on clean
// timings and low ones on noisy timings.
//
// The wealth depends only on how many bets were lost. If it reaches the goal despite k losses, the
// upper bound is the value with k others above it. The lower bound is the mirror image.
Estimate sequential_interval(std::span<const double> values, double alpha) {
  constexpr std::array stakes{0.15, 0.4, 0.7, 0.95};
  std::array wealth{1.0, 1.0, 1.0, 1.0};
  std::size_t lost = 0;
  std::vector<double> sorted;
  double low = -INFINITY;
  double high = INFINITY;
  for (const double value : values) {
    sorted.insert(std::upper_bound(sorted.begin(), sorted.end(), value), value);
    // Count the bet as won. Then, while the goal is reached, turn one won bet into a lost one.
    for (std::size_t each = 0; each < stakes.size(); ++each) wealth[each] *= 1 + stakes[each];
    for (; std::reduce(wealth.begin(), wealth.end()) >= stakes.size() / alpha; ++lost) {
      low = std::max(low, sorted[lost]);
      high = std::min(high, sorted[sorted.size() - 1 - lost]);
      for (std::size_t each = 0; each < stakes.size(); ++each)
        wealth[each] *= (1 - stakes[each]) / (1 + stakes[each]);
    }
  }
  const double middle = median(std::move(sorted));
  return {middle, std::min(low, middle), std::max(high, middle)};
}

}  // namespace friends4::bench
