// The parts of `compare` that run programs and read their counters.
#pragma once

#include "bench/run/sampler.hpp"
#include "comparison.hpp"

namespace friends4::bench {

// live.cpp measures within the time that it announces.

/// Of benchmarks that both sides have, by the time or a counter. It adds to `comparison` what the
/// reader must know of how they were measured.
std::vector<Change> compare_live(Comparison& comparison, const Side& old_side, const Side& new_side,
                                 const std::vector<std::string>& names, const Metric& metric,
                                 const Settings& settings);

/// Where the sampler has had to do without workers or layouts.
std::vector<std::string> warnings_of_weaker_method(Sampler& sampler);

/// For those that are `added` or `removed`. One run tells a benchmark from a stray line in the
/// list, and shows if a new one fails.
std::vector<Change> judge_one_sided(const Side& side, Verdict verdict,
                                    const std::vector<std::string>& names,
                                    const Settings& settings);

/// A program that faces a saved result has no partner to pair with, so it repeats whole runs, as
/// that result did. The series go by the side's names.
Results repeat_alone(const Side& side, std::vector<std::string> names, const Settings& settings);

// exact.cpp compares counts that do not move with the machine's load: instructions, and the heap's.

/// Of benchmarks that both sides have. Throws if the metric cannot be counted here.
std::vector<Change> compare_exactly(Comparison& comparison, const Side& old_side,
                                    const Side& new_side, const std::vector<std::string>& names,
                                    const Metric& metric, const Settings& settings);

// counters.cpp has a benchmark's own counters, as a metric or as a checksum.

/// Throws for a counter that no benchmark of any side has, so that a misspelt one cannot pass.
void require_known_counters(const Sides& sides, Project project, const Settings& settings);

/// For a counter with no direction yet: lower is worse if these runs show it to be a rate.
Metric with_direction(Metric metric, const std::vector<Series>& old_runs,
                      const std::vector<Series>& new_runs);

/// Likewise, from a few samples of this benchmark.
Metric find_direction(Sampler& sampler, const std::string& name, const Metric& metric);

/// The series with the metric in the place of its times. Nothing if it lacks the counter.
std::optional<Series> with_metric(const Metric& metric, const Series& series);
/// Likewise for both sides. NEW fails if it has lost the counter.
void apply_metric(const Metric& metric, std::optional<Series>& before,
                  std::optional<Series>& after);

}  // namespace friends4::bench
