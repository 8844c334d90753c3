// The one test behind every verdict on timings.
#pragma once

#include "statistics.hpp"

namespace friends4::bench {

/// The median of `values`, which are in the order of measuring, with its bounds. It may be called
/// after every new value: the chance that an end is ever wrong is still at most `alpha`.
Estimate sequential_interval(std::span<const double> values, double alpha);

}  // namespace friends4::bench
