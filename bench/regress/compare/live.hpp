// Measures sides that are programs, within the time that it announces.
#pragma once

#include "comparison.hpp"

namespace friends4::bench {

/// Of benchmarks that both sides have, by the time or a counter. It adds to `comparison` what the
/// reader must know of how they were measured.
std::vector<Change> compare_live(Comparison& comparison, const Side& old_side, const Side& new_side,
                                 const std::vector<std::string>& names, const Metric& metric,
                                 const Settings& settings);

/// For those that are `added` or `removed`. One run tells a benchmark from a stray line in the
/// list, and shows if a new one fails.
std::vector<Change> judge_one_sided(const Side& side, Verdict verdict,
                                    const std::vector<std::string>& names,
                                    const Settings& settings);

/// A program that faces a saved result has no partner to pair with, so it repeats whole runs, as
/// that result did. The series go by the side's names.
Results repeat_alone(const Side& side, std::vector<std::string> names, const Settings& settings);

}  // namespace friends4::bench
