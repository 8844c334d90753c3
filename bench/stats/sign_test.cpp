#include "sign_test.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace friends4::bench {

// To show that the median is below some bound, a gambler bets on each value being below it. If the
// bound were the median, the bets would be fair, and her money would ever grow 1 / alpha times with
// a chance of at most alpha (Ville's inequality). She splits it among several stakes, since bold
// ones win soonest on clean timings and timid ones on noisy timings.
//
// Her money depends only on how many bets she lost. If she can afford to have lost k, the bound is
// the value with k others above it. The lower bound is its mirror image.
Estimate sequential_interval(std::span<const double> values, double alpha) {
  constexpr std::array stakes{0.15, 0.4, 0.7, 0.95};
  std::array purses{1.0, 1.0, 1.0, 1.0};
  std::size_t lost = 0;
  std::vector<double> sorted;
  double low = -INFINITY;
  double high = INFINITY;
  for (const double value : values) {
    sorted.insert(std::upper_bound(sorted.begin(), sorted.end(), value), value);
    for (std::size_t each = 0; each < stakes.size(); ++each) purses[each] *= 1 + stakes[each];
    for (; std::reduce(purses.begin(), purses.end()) >= stakes.size() / alpha; ++lost) {
      low = std::max(low, sorted[lost]);
      high = std::min(high, sorted[sorted.size() - 1 - lost]);
      for (std::size_t each = 0; each < stakes.size(); ++each)
        purses[each] *= (1 - stakes[each]) / (1 + stakes[each]);
    }
  }
  const double middle = median(std::move(sorted));
  return {middle, std::min(low, middle), std::max(high, middle)};
}

}  // namespace friends4::bench
