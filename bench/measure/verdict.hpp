// The verdicts that need no pairs, and the gate. No clock, no process and no printing.
#pragma once

#include <functional>
#include <vector>

#include "bench/run/results/results.hpp"
#include "bench/stats/change.hpp"

namespace friends4::bench {

/// Of one iteration, where it has not failed.
double time_of(const Series& series);

/// Where only one side has the wall clock, the other must use it too.
Series on_the_clock_of(const Series& other, Series series);

/// The verdict if a side is missing or has failed.
std::optional<Change> judge_absence(const std::string& name, const std::optional<Series>& old_side,
                                    const std::optional<Series>& new_side);

/// Makes NEW fail if it has lost this counter, or differs in it after the same iterations. Returns
/// whether they could be compared.
bool fail_on_other_checksum(const Series& old_side, Series& new_side, const std::string& counter);

/// For counts that have no noise. From 0, the change is reckoned against 1.
Change judge_exactly(const std::string& name, double before, double after, double threshold);

/// For runs that were made at different times.
Change judge_unpaired(const Series& old_side, const Series& new_side, Rules rules);

/// The geometric mean of the changes, of those benchmarks that have one.
std::optional<double> overall_change(const std::vector<Change>& changes);

/// The gate of compare, bisect and history alike. It fails closed: where it could not look it
/// throws, unless the user's own limit on time was the cause.
int exit_status(std::span<const Change> changes, bool strict);

}  // namespace friends4::bench
