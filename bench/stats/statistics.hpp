// Pure functions on numbers. None assumes that timings are normal unless it says so.
#pragma once

#include <span>
#include <vector>

namespace friends4::bench {

/// A value with its interval. An end is infinite if there are too few values to place it.
struct Estimate {
  double value = 0;
  double low = 0;
  double high = 0;
};

/// `values` must not be empty.
double median(std::vector<double> values);
double mean(std::span<const double> values);
double geometric_mean(std::vector<double> values);

/// Tukey and McLaughlin's interval for the mean of the middle three fifths. It needs far fewer
/// values than the sign test, and a few wild ones do not widen it.
Estimate trimmed_mean_interval(std::vector<double> values, double alpha);

struct Summary {
  double mean = 0;
  double deviation = 0;
  double count = 0;
};

Summary summarise(std::span<const double> values);

/// Estimates the standard deviation from the median absolute deviation, which ignores outliers.
double robust_deviation(std::vector<double> values);

/// Returns `after.mean - before.mean` with its interval. It takes the means to be about normal.
Estimate welch_interval(const Summary& before, const Summary& after, double alpha);

}  // namespace friends4::bench
