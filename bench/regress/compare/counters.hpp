// A benchmark's own counters, as a metric or as a checksum.
#pragma once

#include "bench/regress/sample/side.hpp"
#include "settings.hpp"

namespace friends4::bench {

/// Throws for a counter that no benchmark of either side has, so that a misspelt one cannot pass.
void require_known_counters(const Side& old_side, const Side& new_side, Project project,
                            const Settings& settings);

/// For a counter with no direction yet: lower is worse if these runs show it to be a rate.
Metric with_direction(Metric metric, const std::vector<Series>& old_runs,
                      const std::vector<Series>& new_runs);

/// Puts the metric in the place of the times. NEW fails if it has lost the counter.
void apply_metric(const Metric& metric, std::optional<Series>& before,
                  std::optional<Series>& after);

}  // namespace friends4::bench
