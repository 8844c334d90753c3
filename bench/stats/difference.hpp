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
/// The chance that one bound is wrong. A pass needs every row, so each may have all of it.
inline constexpr double bound_alpha = 0.05;

/// Changes are fractions: 0.02 is 2%.
struct Rules {
  double threshold = 0.02;
  double alarm_alpha = report_alpha;  ///< This row's share of `report_alpha`.
  double precision = INFINITY;  ///< Measuring goes on until the change's error is about this small.
  double layout_luck = 0;       ///< A smaller change may be the linker's, and is no alarm.
  double wildest_noise = 1000;  ///< No noise moves an observation by this factor.

  /// A benchmark passes the gate once its slowdown is shown to be under this ceiling.
  [[nodiscard]] double ceiling() const { return std::max(0.1, 2 * threshold); }
};

/// A contender's costs for one iteration, in the order of measuring. Where its rivals ran without
/// it, a list has NAN or ends early.
struct Observations {
  std::vector<double> invocations = {};
  std::vector<double> full_runs = {};

  /// Returns the mean of the full runs, or else the median of the invocations, or else NAN.
  [[nodiscard]] double usual_cost() const;
};

/// The ways to look at observations. Each sees costs that the one before it misses.
enum class View {
  samples,    ///< The usual cost, at the start of the timed loop.
  batches,    ///< The mean of many invocations, of which a few may be slow.
  full_runs,  ///< The whole loop, including costs that are rare or late.
};

/// An estimate of log(rival's cost / reference's cost).
struct Difference {
  Estimate bounds = {};        ///< The interval at `bound_alpha`.
  Estimate alarm_bounds = {};  ///< The wider interval at `Rules::alarm_alpha`.
  View view = View::samples;
  /// A view that disagrees, and has no verdict of its own yet. The bounds then cover its own.
  std::optional<View> doubted_by = {};

  /// Returns the bounds as fractions: 0.03 is 3% slower.
  [[nodiscard]] Estimate change() const;
  /// Whether it is surely not zero, and probably past the threshold. To ask that it be surely past
  /// would miss 3% under a threshold of 2% for want of time.
  [[nodiscard]] bool is_real(const Rules& rules) const;
  [[nodiscard]] Verdict verdict(const Rules& rules) const;
  [[nodiscard]] bool rests_on(View one) const { return view == one || doubted_by == one; }
};

/// Returns log(rival / reference) for each place where both have a cost.
std::vector<double> log_ratios(std::span<const double> reference, std::span<const double> rival);

/// Judges paired runs by each view up to `coarsest`. Returns nullopt if there is no pair yet.
std::optional<Difference> judge(const Observations& reference, const Observations& rival,
                                const Rules& rules, View coarsest = View::full_runs);

/// Returns how far the full runs' log ratio may lie from the samples' before the views disagree.
double full_run_tolerance(std::span<const double> sample_ratios, const Rules& rules);

/// Judges runs that were made at different times, from summaries of their log costs.
Difference judge_unpaired(const Summary& reference, const Summary& rival, const Rules& rules);

/// Judges counts, which have no noise. If one is 0, it adds 1 to both to get a ratio.
Difference judge_exactly(double reference, double rival);

}  // namespace friends4::bench
