// The one test behind every verdict on timings.
#pragma once

#include "statistics.hpp"

namespace friends4::bench {

/// Returns the median of `values`, which must be in the order of measuring, and its bounds. Even if
/// it is called after every new value, the chance that an end is ever wrong is at most `alpha`.
Estimate sequential_interval(std::span<const double> values, double alpha);

}  // namespace friends4::bench
