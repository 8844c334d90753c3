// Compares a rival's costs with a reference's. docs/measuring.md explains the method.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string_view>

#include "statistics.hpp"

namespace friends4::bench {

/// The worst comes first, and reports are sorted in this order.
enum class Verdict { failed, slower, unsure, removed, added, same, faster };
std::string_view name_of(Verdict verdict);

/// The chance of any false alarm in a report. One alarm fails the gate, so all rows share it.
inline constexpr double report_alpha = 0.01;
/// The chance that one bound is wrong. It is per row, as a slowdown can hide only in its own row.
inline constexpr double bound_alpha = 0.05;

/// The limits by which one row is judged. Changes are fractions: 0.02 is 2%.
struct Rules {
  double threshold = 0.02;
  double alarm_alpha = report_alpha;  ///< This row's share of `report_alpha`.
  double precision = INFINITY;  ///< Measuring goes on until the change's error is about this small.
  double layout_noise = 0;      ///< Link order alone may cause such a change, so it is no alarm.
  /// Noise is assumed never to move an observation by this factor.
  double max_noise_factor = 1000;

  /// A benchmark passes the gate once its slowdown is shown to be under this ceiling.
  [[nodiscard]] double ceiling() const { return std::max(0.1, 2 * threshold); }
};

/// A contender's costs for one iteration, in the order of measuring. Among rivals, equal indices
/// mean the same invocation. Where a contender sat one out, its list has NAN or ends early.
struct Observations {
  std::vector<double> invocations = {};
  std::vector<double> full_runs = {};

  /// Returns the mean of the full runs, or else the median of the invocations, or else NAN.
  [[nodiscard]] double usual_cost() const;
};

/// The ways to look at observations, from fine to coarse. Each sees costs that finer ones miss.
enum class View {
  samples,    ///< The usual cost, at the start of the timed loop.
  batches,    ///< The mean of many invocations, of which a few may be slow.
  full_runs,  ///< The whole loop, including costs that are rare or late.
};

/// An estimate of log(rival's cost / reference's cost).
struct Difference {
  Estimate bounds = {};        ///< The interval at `bound_alpha`.
  Estimate alarm_bounds = {};  ///< The wider interval at `Rules::alarm_alpha`.
  View view = View::samples;   ///< The view that the estimate comes from.
  /// A coarser view that disagrees, but is still unsure. The bounds are widened to include its own.
  std::optional<View> doubted_by = {};

  /// Returns the bounds as fractions: 0.03 is 3% slower.
  [[nodiscard]] Estimate change() const;
  /// Whether the interval excludes zero and the estimate is past the threshold. Requiring the whole
  /// interval to be past it would take too long to detect 3% with a threshold of 2%.
  [[nodiscard]] bool is_significant(const Rules& rules) const;
  [[nodiscard]] Verdict verdict(const Rules& rules) const;
  /// Whether the view gave the estimate, or disagrees with it.
  [[nodiscard]] bool involves(View which) const { return view == which || doubted_by == which; }
};

/// Returns the change in cost as a fraction. A rise from 0 has no ratio, so from 0 to N counts as
/// N times 100%, and as at least 100%. So does a fall from N to 0 where lower is worse.
double change_between(double reference, double rival);
/// Returns log(rival / reference). If a cost is 0 or infinite, it follows `change_between` from the
/// lower cost to the higher, so it is finite, and swapping the two changes only its sign.
double log_ratio(double reference, double rival);
/// Returns the log ratio at each index where both have a cost.
std::vector<double> log_ratios(std::span<const double> reference, std::span<const double> rival);

/// Judges paired runs by each view up to `coarsest`. Returns nullopt if there is no pair yet.
std::optional<Difference> judge(const Observations& reference, const Observations& rival,
                                const Rules& rules, View coarsest = View::full_runs);

/// Returns how far the full runs' log ratio may lie from the samples' before the views disagree.
double full_run_tolerance(std::span<const double> sample_ratios, const Rules& rules);

/// Judges runs that were made at different times, from summaries of their log costs.
Difference judge_unpaired(const Summary& reference, const Summary& rival, const Rules& rules);

/// Judges counts, which have no noise.
Difference judge_exactly(double reference, double rival);

}  // namespace friends4::bench
