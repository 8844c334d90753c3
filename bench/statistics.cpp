#include "statistics.hpp"

#include <boost/math/distributions/binomial.hpp>

#include <algorithm>
#include <limits>
#include <numeric>

namespace friends4::bench {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

// The most values that may be cut from each end: each side of the median holds a binomial share.
// -1 if even the whole range is too likely to miss it.
long values_to_trim(std::size_t count, double risk) {
  const boost::math::binomial below(static_cast<double>(count), 0.5);
  if (boost::math::cdf(below, 0) > risk / 2) return -1;
  return std::lround(boost::math::quantile(below, risk / 2));
}

}  // namespace

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
}

double mean(std::span<const double> values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

Estimate median_interval(std::vector<double> values, double risk) {
  std::ranges::sort(values);
  const long trimmed = values_to_trim(values.size(), risk);
  if (trimmed < 0) return {median(values), -infinity, infinity};
  return {median(values), values[trimmed], values[values.size() - 1 - trimmed]};
}

}  // namespace friends4::bench
