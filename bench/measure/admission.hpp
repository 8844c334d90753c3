// What a contender's result must have to count: no failure, the metric, and the right answers.
#pragma once

#include "bench/run/results/results.hpp"
#include "settings.hpp"

namespace friends4::bench {

/// Drops the contender unless the series has what the metric needs. Returns true if it stays.
bool keep_or_drop(Contender& contender, const std::optional<Series>& series, const Metric& metric);

/// Drops each contender whose checksum is missing, or differs from the trusted one after the same
/// iterations. It trusts OLD, else the baseline, else the majority. `results` match `group`.
void drop_wrong_checksums(Case& task, const Contenders& group,
                          const std::vector<const Series*>& results, const Settings& settings);

/// Returns the counter's value in each repetition, with that repetition's time.
std::vector<CounterRun> runs_with_counter(const Series& series, const std::string& counter);

/// Returns the bytes or items that one iteration processes. The series must have times.
Throughput throughput_of(const Series& series);

}  // namespace friends4::bench
