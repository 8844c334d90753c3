// How a rival's cost stands to a reference's, and the verdict on that. docs/measuring.md explains
// the method.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string_view>

#include "statistics.hpp"

namespace friends4::bench {

/// From the worst news on.
enum class Verdict { failed, slower, unsure, removed, added, same, faster };
std::string_view name_of(Verdict verdict);

/// The chance of any false alarm in a report. One alarm fails the gate, so all rows share it.
inline constexpr double report_alpha = 0.01;
/// The chance that one bound is wrong. A pass needs every row, so each may have all of it.
inline constexpr double bound_alpha = 0.05;

/// Changes are fractions: 0.02 is 2%.
struct Rules {
  double threshold = 0.02;
  double alarm_alpha = report_alpha;  ///< This row's share.
  double precision = INFINITY;  ///< Measuring goes on until the change is known about so well.
  double layout_luck = 0;       ///< A smaller change may be the linker's, and is no alarm.
  double wildest_noise = 1000;  ///< No noise moves an observation by this factor.

  /// A benchmark passes once it is shown to have slowed by less.
  [[nodiscard]] double ceiling() const { return std::max(0.1, 2 * threshold); }
};

/// A contender's costs for one iteration, in the order of measuring. It has NAN, or nothing at the
/// end, where the other contenders of its case ran without it.
struct Observations {
  std::vector<double> invocations = {};
  std::vector<double> full_runs = {};

  /// The mean of the full runs, or else the median of the invocations. NAN if there is neither.
  [[nodiscard]] double usual_cost() const;
};

/// The ways to look at observations. Each sees costs that the one before it misses.
enum class View {
  samples,    ///< The usual cost, at the start of the timed loop.
  batches,    ///< The mean of many invocations, of which a few may be slow.
  full_runs,  ///< Also what is rare or late in the loop.
};

/// In logarithms of the rival's cost over the reference's.
struct Difference {
  Estimate bounds = {};        ///< At `bound_alpha`.
  Estimate alarm_bounds = {};  ///< At the alarm's alpha, and so wider.
  View view = View::samples;
  /// A view that disagrees, and has no verdict of its own yet. The bounds then cover its own.
  std::optional<View> doubted_by = {};

  /// 0.03 is 3% slower.
  [[nodiscard]] Estimate change() const;
  /// Whether it is surely not zero, and probably past the threshold. To ask that it be surely past
  /// would miss 3% under a threshold of 2% for want of time.
  [[nodiscard]] bool is_real(const Rules& rules) const;
  [[nodiscard]] Verdict verdict(const Rules& rules) const;
  [[nodiscard]] bool is_under_ceiling(const Rules& rules) const;
  [[nodiscard]] bool rests_on(View one) const { return view == one || doubted_by == one; }
};

/// The logarithms of the ratios, where both have a cost.
std::vector<double> log_ratios(std::span<const double> reference, std::span<const double> rival);

/// Nothing until both have run in one invocation.
std::optional<Difference> judge(const Observations& reference, const Observations& rival,
                                const Rules& rules, View coarsest = View::full_runs);

/// How far full runs may lie from the samples, as a logarithm, before they count as disagreeing.
double full_run_tolerance(std::span<const double> sample_ratios, const Rules& rules);

/// For runs that were made at different times, from the logarithms of their costs.
Difference judge_unpaired(const Summary& reference, const Summary& rival, const Rules& rules);

/// For counts, which have no noise. Where one is 0, both are taken as 1 more.
Difference judge_exactly(double reference, double rival);

}  // namespace friends4::bench
