// Deciding whether a benchmark changed. No clock, no process and no printing.
#pragma once

#include <cmath>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bench/regress/sample/metric.hpp"
#include "bench/report/statistics.hpp"

namespace friends4::bench {

/// From the worst news on.
enum class Verdict { failed, slower, unsure, removed, added, same, faster };
std::string_view name_of(Verdict verdict);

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
  double wall_change = 0;      ///< A rough figure, whichever clock was judged.
  double noise = NAN;          ///< The standard deviation of a pair within one layout.
  double layout_spread = NAN;  ///< That of the layouts themselves, without the noise.
  double threshold = 0;
  Metric metric = {};
};

/// Of one iteration, where it has not failed.
double time_of(const Series& series);

/// The chance that any interval of a whole comparison is wrong, over all benchmarks and all looks.
inline constexpr double comparison_risk = 0.01;

struct Rules {
  double threshold = 0.02;
  double risk = comparison_risk;  ///< For this benchmark.
  double precision = INFINITY;  ///< It is not settled while its interval reaches further than this.
};

/// The remark on a benchmark that got too few pairs for an interval.
inline constexpr std::string_view not_measured = "not measured in the time";

/// Judges pairs of timings as they come. It looks only when the visits have doubled, and each look
/// spends a part of the risk, so that stopping early adds no false alarms.
class PairedTest {
 public:
  PairedTest(std::string name, Rules rules, std::size_t layouts);

  void add(std::size_t layout, const Series& old_side, const Series& new_side);
  /// After a run of pairs in one layout.
  void end_visit();
  [[nodiscard]] std::size_t pairs() const { return old_times_.size(); }
  /// How many more a useful interval needs, each in a visit of its own.
  [[nodiscard]] std::size_t pairs_missing() const;

  /// Whether the interval lies wholly within the threshold,
  /// or well clear of zero and mostly past it.
  [[nodiscard]] bool settled() const { return settled_.has_value(); }
  /// If it is not settled, this is the last look, with the half of the risk that was kept for it.
  [[nodiscard]] Change conclude() const;

 private:
  [[nodiscard]] std::size_t fewest_pairs() const;
  [[nodiscard]] Change look(double risk) const;
  void split_noise_from_layouts(Change& result) const;

  std::string name_;
  Rules rules_;
  std::vector<double> old_times_;
  std::vector<double> wall_ratios_;
  bool by_wall_clock_ = false;
  std::size_t visits_ = 0;
  std::vector<std::vector<double>> by_layout_;  // Logarithms of the ratios.
  int looks_ = 0;
  std::optional<Change> settled_;
};

/// The verdict if a side is missing or has failed.
std::optional<Change> judge_absence(const std::string& name, const std::optional<Series>& old_side,
                                    const std::optional<Series>& new_side);

/// Makes NEW fail if the two did the same iterations and differ in this counter. Returns whether
/// they could be compared.
bool fail_on_other_checksum(const Series& old_side, Series& new_side, const std::string& counter);

/// For counts that have no noise. From 0, the change is reckoned against 1.
Change judge_exactly(const std::string& name, double before, double after, double threshold);

/// For runs that were made at different times.
Change judge_unpaired(const Series& old_side, const Series& new_side, Rules rules);

/// The geometric mean of the changes, of those benchmarks that have one.
std::optional<double> overall_change(const std::vector<Change>& changes);

}  // namespace friends4::bench
