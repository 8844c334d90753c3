// Deciding whether a benchmark changed. No clock, no process and no printing.
#pragma once

#include <cmath>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bench/regress/sample/results/results.hpp"
#include "bench/report/statistics.hpp"

namespace friends4::bench {

/// From the worst news on.
enum class Verdict { failed, slower, unsure, removed, added, same, faster };
std::string_view name_of(Verdict verdict);

struct Change {
  std::string name;
  Verdict verdict = Verdict::unsure;
  std::optional<Estimate> change = {};  ///< 0.03 is 3% slower.
  double old_time = 0;                  ///< Nanoseconds, or 0 if not measured.
  double new_time = 0;
  std::size_t pairs = 0;
  std::string remark = {};  ///< Why it failed, or what would settle it.
  double shortfall = 0;     ///< How many times as much measuring would settle it, if any would.
  bool by_wall_clock = false;
  double wall_change = 0;      ///< A rough figure, whichever clock was judged.
  double noise = NAN;          ///< The standard deviation of a pair within one layout.
  double layout_spread = NAN;  ///< That of the layouts themselves, without the noise.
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

/// Judges pairs of timings as they come. It looks only when their number has doubled, and each look
/// spends a part of the risk, so that stopping early adds no false alarms.
class PairedTest {
 public:
  /// The first look comes when each layout has had `burst` pairs.
  PairedTest(std::string name, Rules rules, std::size_t layouts, std::size_t burst);

  void add(std::size_t layout, const Series& old_side, const Series& new_side);
  [[nodiscard]] std::size_t pairs() const { return old_times_.size(); }
  /// Whether there are enough pairs, in enough layouts, for an interval.
  [[nodiscard]] bool has_interval() const;

  /// Whether the interval lies wholly within the threshold,
  /// or well clear of zero and mostly past it.
  [[nodiscard]] bool settled() const { return settled_.has_value(); }
  /// If it is not settled, this is the last look, with the half of the risk that was kept for it.
  [[nodiscard]] Change conclude() const;

 private:
  [[nodiscard]] Change look(double risk) const;

  std::string name_;
  Rules rules_;
  std::vector<double> old_times_;
  std::vector<double> wall_ratios_;
  bool by_wall_clock_ = false;
  std::size_t first_look_;
  std::vector<std::vector<double>> by_layout_;  // Logarithms of the ratios.
  int looks_ = 0;
  std::optional<Change> settled_;
};

/// The verdict if a side is missing or has failed.
std::optional<Change> judge_absence(const std::string& name, const Series* old_side,
                                    const Series* new_side);

/// For runs that were made at different times.
Change judge_unpaired(const Series& old_side, const Series& new_side, Rules rules);

/// The geometric mean of the changes, of those benchmarks that have one.
std::optional<double> overall_change(const std::vector<Change>& changes);

/// One short run of a benchmark in a link layout, for the pair of this number. Nothing if the side
/// lacks that benchmark.
using Sampler = std::function<std::optional<Series>(const std::string& name, std::size_t layout,
                                                    std::size_t pair)>;

struct PairingPlan {
  Sampler old_side;
  Sampler new_side;
  std::size_t layouts = 1;
  std::size_t burst = 1;  ///< Pairs in a row in one layout, where changing it costs time.
  Rules rules = {};       ///< With the risk of all the benchmarks together.
  /// The part of the time that is spent. From 1 on,
  /// only the pairs that an interval needs still run.
  std::function<double()> spent;
};

/// Runs the sides in short pairs until each benchmark is settled or the time is spent.
std::vector<Change> compare_in_pairs(const std::vector<std::string>& names,
                                     const PairingPlan& plan);

}  // namespace friends4::bench
