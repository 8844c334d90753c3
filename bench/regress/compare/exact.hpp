// Compares counts that do not move with the machine's load: instructions, and those of the heap.
#pragma once

#include "comparison.hpp"

namespace friends4::bench {

/// Of benchmarks that both sides have. Throws if the metric cannot be counted here.
std::vector<Change> compare_exactly(Comparison& comparison, const Side& old_side,
                                    const Side& new_side, const std::vector<std::string>& names,
                                    const Metric& metric, const Settings& settings);

}  // namespace friends4::bench
