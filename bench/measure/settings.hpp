// How one comparison or ranking is made and judged.
#pragma once

#include "bench/stats/case.hpp"
#include "core/project/project.hpp"

namespace friends4::bench {

struct Settings {
  std::vector<Metric> metrics = {Metric()};
  std::optional<double> threshold_percent = {};
  std::vector<Threshold> thresholds = {};
  std::shared_ptr<const Settings> base = {};  ///< A base revision's thresholds. The lower applies.
  std::string checksum = {};    ///< The counter that must be equal among contenders, if any.
  std::string baseline = {};    ///< A ranking's base, whose checksum counts as the right one.
  double seconds = 0;           ///< A firm limit. With 0, the number of benchmarks sets the time.
  double least_seconds = 24;    ///< Without a firm limit, the time is this plus 2 s a benchmark.
  double timeout = 60;          ///< Seconds for one run.
  double alpha = report_alpha;  ///< The chance of any false alarm, which all the cases share.
  double precision = INFINITY;  ///< Measuring goes on until a change's error is about this small.
  std::optional<double> planted_factor = {};  ///< `calibrate` multiplies NEW's times by this.
  std::function<void(double fraction)> progress = {};  ///< It replaces the usual notes and bar.

  /// Returns the threshold, as a fraction, for benchmarks that no pattern matches.
  [[nodiscard]] double usual_threshold(const Metric& metric) const;
  /// Gives each case the precision, a share of `alpha`, and the first threshold that matches it.
  void set_rules(std::vector<Case>& cases) const;
};

/// The seconds that measuring may take.
struct Budget {
  double usual = 0;
  double limit = 0;  ///< Between `usual` and this, only what the gate requires is measured.
};

Budget budget_for(const std::vector<std::string>& benchmarks, const Settings& settings);

/// Returns "about 80 s, and at most 230 s", or "up to 10 s".
std::string budget_text(const Budget& budget);

}  // namespace friends4::bench
