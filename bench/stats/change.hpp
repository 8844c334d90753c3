// How one cost stands to another, and the verdict on that.
#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <string_view>

#include "metric.hpp"
#include "statistics.hpp"

namespace friends4::bench {

/// From the worst news on.
enum class Verdict { failed, slower, unsure, removed, added, same, faster };
std::string_view name_of(Verdict verdict);

/// Why a benchmark has no change to show.
enum class Gap {
  none,
  out_of_time,
  fails_in_old,   ///< It runs in NEW, which may have mended it.
  fails_in_both,  ///< Or skips.
  does_not_build,
};

struct Change {
  std::string name;
  Verdict verdict = Verdict::unsure;
  std::optional<Estimate> change = {};  ///< 0.03 is 3% slower.
  double old_cost = NAN;                ///< Nanoseconds, or the metric's cost. NAN if not measured.
  double new_cost = NAN;
  std::size_t pairs = 0;
  std::string remark = {};  ///< Why it failed, or what would settle it.
  double shortfall = 0;     ///< How many times as much measuring would settle it, if any would.
  bool by_wall_clock = false;
  double wall_change = 0;      ///< Of saved results, whichever clock was judged.
  double noise = NAN;          ///< The standard deviation of a pair within one layout.
  double layout_spread = NAN;  ///< That of the layouts themselves, without the noise.
  double threshold = 0;
  Metric metric = {};
  Gap gap = Gap::none;
  std::size_t whole_runs = 0;  ///< Of each side.
  double late_bound = NAN;     ///< The largest change of the mean that they may have missed.
  std::string shown_by = {};   ///< Where the short pairs have not decided it.
};

/// For a benchmark that the time did not suffice for.
Change not_measured(const std::string& name);

/// The chance that any interval of a whole comparison is wrong, over all benchmarks and all looks.
inline constexpr double comparison_risk = 0.01;

struct Rules {
  double threshold = 0.02;
  double risk = comparison_risk;  ///< For this benchmark.
  double precision = INFINITY;  ///< It is not settled while its interval reaches further than this.
};

/// No real change is larger than those that it gives, and the reports need a finite one.
Estimate from_logarithms(const Estimate& logs);

/// An alarm needs a change that is surely there and probably past the threshold. To ask that it be
/// surely past would miss 3% under a threshold of 2% for want of time.
Verdict verdict_on(const Estimate& change, double threshold);

/// Sets the shortfall and the remark of a change that is unsure.
void say_what_would_settle(Change& open, double threshold, std::string_view more_of);

}  // namespace friends4::bench
