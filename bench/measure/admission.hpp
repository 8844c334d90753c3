// What a contender's result must have to count: no failure, the metric, and the right answers.
#pragma once

#include "bench/run/results/results.hpp"
#include "bench/stats/case.hpp"

namespace friends4::bench {

/// Drops the contender unless the series has what the metric needs. Returns whether it runs.
bool admit(Contender& contender, const std::optional<Series>& series, const Metric& metric);

/// Drops those whose counter is missing, or differs after the same iterations. The reference is
/// right, or else the contender called `trusted`, or else the most common answer.
void check_answers(Case& of, const Contenders& group, const std::vector<const Series*>& results,
                   const std::string& counter, const std::string& trusted);

/// Each repetition that has the counter.
std::vector<CounterRun> runs_with_counter(const Series& series, const std::string& counter);

/// Of a series that has times.
Throughput throughput_of(const Series& series);

}  // namespace friends4::bench
