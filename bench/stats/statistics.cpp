#include "statistics.hpp"

#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace friends4::bench {
namespace {

// Returns Student's two-sided interval. `degrees` are the degrees of freedom.
Estimate t_interval(double value, double standard_error, double degrees, double alpha) {
  const double margin = standard_error * quantile(boost::math::students_t(degrees), 1 - alpha / 2);
  return {value, value - margin, value + margin};
}

}  // namespace

double median(std::vector<double> values) {
  const auto upper = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, upper);
  if (values.size() % 2 != 0) return *upper;
  return std::midpoint(*std::max_element(values.begin(), upper), *upper);
}

double mean(std::span<const double> values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

double geometric_mean(std::vector<double> values) {
  for (double& value : values) value = std::log(value);
  return std::exp(mean(values));
}

Estimate trimmed_mean_interval(std::vector<double> values, double alpha) {
  std::ranges::sort(values);
  const std::size_t trimmed = values.size() / 5;
  const std::vector<double> middle(&values[trimmed], values.data() + values.size() - trimmed);
  if (middle.size() < 2) return {mean(middle), -INFINITY, INFINITY};
  // The error comes from the winsorised values: each trimmed one is replaced by the nearest kept.
  for (double& value : values) value = std::clamp(value, middle.front(), middle.back());
  const Summary winsorised = summarise(values);
  const auto kept = static_cast<double>(middle.size());
  const double error =
      winsorised.deviation * std::sqrt((winsorised.count - 1) / (kept * (kept - 1)));
  return t_interval(mean(middle), error, kept - 1, alpha);
}

Summary summarise(std::span<const double> values) {
  Summary summary{.mean = mean(values), .count = static_cast<double>(values.size())};
  double squares = 0;
  for (const double value : values) squares += (value - summary.mean) * (value - summary.mean);
  summary.deviation = std::sqrt(squares / std::max(summary.count - 1, 1.0));
  return summary;
}

double robust_deviation(std::vector<double> values) {
  constexpr double scale_for_normal_values = 1.48;
  const double middle = median(values);
  for (double& value : values) value = std::abs(value - middle);
  return scale_for_normal_values * median(values);
}

Estimate welch_interval(const Summary& before, const Summary& after, double alpha) {
  const double difference = after.mean - before.mean;
  const double variance_before = before.deviation * before.deviation / before.count;
  const double variance_after = after.deviation * after.deviation / after.count;
  const double variance = variance_before + variance_after;
  if (std::min(before.count, after.count) < 2 || !std::isfinite(variance))
    return {difference, -INFINITY, INFINITY};
  if (variance == 0) return {difference, difference, difference};
  const double degrees = 1 / (std::pow(variance_before / variance, 2) / (before.count - 1) +
                              std::pow(variance_after / variance, 2) / (after.count - 1));
  return t_interval(difference, std::sqrt(variance), degrees, alpha);
}

}  // namespace friends4::bench
