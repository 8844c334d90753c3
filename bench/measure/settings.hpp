// How one comparison or ranking is made and judged.
#pragma once

#include <functional>

#include "bench/stats/case.hpp"
#include "core/project/project.hpp"

namespace friends4::bench {

struct Settings {
  std::vector<Metric> metrics = {Metric()};
  std::optional<double> threshold_percent = {};
  std::vector<Threshold> thresholds = {};
  std::shared_ptr<const Settings> base = {};  ///< Where its threshold is lower, that holds.
  std::string checksum = {};
  std::string trusted = {};  ///< The contender whose checksum is right, if not the most common one.
  double seconds = 0;        ///< A firm limit. 0 leaves the time to the number of benchmarks.
  double least_seconds = 24;  ///< Then it is this, and 2 s more for each.
  double timeout = 60;        ///< Seconds for one run.
  double alpha = report_alpha;
  double precision = INFINITY;
  /// For `calibrate`: scales NEW's times by this.
  std::optional<double> planted_factor = {};
  std::function<void(double fraction)> progress = {};  ///< In place of the usual notes and bar.

  /// As a fraction.
  [[nodiscard]] double usual_threshold(const Metric& metric) const;
  /// Gives each case its threshold and precision, and its share of `alpha`.
  void set_rules(std::vector<Case>& cases) const;
};

/// In seconds of measuring.
struct Budget {
  double usual = 0;
  double limit = 0;  ///< Past the usual time, only what keeps the gate from passing is measured.
};

Budget budget_for(const std::vector<std::string>& benchmarks, const Settings& settings);

/// "about 80 s, and at most 230 s", or "up to 10 s".
std::string budget_text(const Budget& budget);

}  // namespace friends4::bench
