#pragma once

#include "bench/regress/project/pattern.hpp"
#include "bench/regress/project/project.hpp"
#include "verdict.hpp"

namespace friends4::bench {

/// How one comparison is made and judged.
struct Settings {
  std::vector<Metric> metrics = {Metric()};
  std::optional<double> threshold_percent = {};
  std::vector<Threshold> thresholds = {};
  std::string checksum = {};
  double seconds = 0;   ///< A firm limit. 0 leaves the time to the number of benchmarks.
  double timeout = 60;  ///< Seconds for one run.
  double risk = comparison_risk;
  double precision = INFINITY;
  /// For `calibrate`: times the sides even if they are the same, and scales NEW's times by this.
  std::optional<double> planted_factor = {};
  std::function<void(double fraction)> progress = {};  ///< In place of the usual notes and bar.

  /// As a fraction. One more allocation is never noise, however many there were.
  [[nodiscard]] double usual_threshold(const Metric& metric) const {
    return threshold_percent.value_or(metric.name == "allocations" ? 0 : 2) / 100;
  }

  [[nodiscard]] double threshold_for(const std::string& name, const Metric& metric) const {
    for (const Threshold& each : thresholds) {
      if (Pattern(each.pattern).selects({name, unnumbered(name)})) return each.percent / 100;
    }
    return usual_threshold(metric);
  }

  /// For one of `count` benchmarks, which share the risk.
  [[nodiscard]] Rules rules_for(const std::string& name, const Metric& metric,
                                std::size_t count) const {
    return {threshold_for(name, metric), risk / static_cast<double>(count * metrics.size()),
            precision};
  }
};

}  // namespace friends4::bench
