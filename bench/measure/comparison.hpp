// Compares two sides of any kinds.
#pragma once

#include "bench/run/side.hpp"
#include "core/project/pattern.hpp"
#include "core/support/report/outputs.hpp"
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

struct Comparison {
  std::string old_label;
  std::string new_label;
  double threshold = 0;
  bool paired = false;
  std::size_t layouts = 1;
  bool answers_compared = false;     ///< By the checksum, of any benchmark.
  std::vector<Change> changes = {};  ///< The worst first.
  std::vector<std::string> warnings = {};
  Context context = {};  ///< The machine and build, as the sides themselves report them.

  /// Keeps what is worth showing, and warns where the sides differ.
  void record_contexts(const Context& before, const Context& after);
};

/// An interrupt ends the measuring, and what is known by then is returned.
Comparison compare(const Side& old_side, const Side& new_side,
                   const std::vector<std::string>& names, const Settings& settings);

/// The machine, and how the sides that are revisions were built.
Context origin_of(const Sides& sides);

// report.cpp and page.cpp

/// The verdict's name, except that a count or a counter is "worse" or "better".
std::string verdict_text(const Change& change);
/// What a row has to say of itself. Advice is given once, for all rows.
std::string row_remark(const Change& change, const Comparison& comparison);
/// "+2.5% to +3.6%", or nothing where there were too few runs.
std::string interval_text(const Change& change);

support::Markup comparison_chart(const Comparison& comparison);
support::Document document_of(const Comparison& comparison);
void publish(const Comparison& comparison, const support::Outputs& outputs);

}  // namespace friends4::bench
