// Deciding whether a benchmark changed. No clock, no process and no printing.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bench/compare/results/results.hpp"
#include "bench/statistics.hpp"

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
};

/// The chance that any interval of a whole comparison is wrong, over all benchmarks and all looks.
inline constexpr double comparison_risk = 0.01;

struct Rules {
  double threshold = 0.02;
  double risk = comparison_risk;  ///< For this benchmark.
};

/// Judges pairs of timings as they come. It looks only when their number has doubled, and each look
/// spends a part of the risk, so that stopping early adds no false alarms.
class PairedTest {
 public:
  PairedTest(std::string name, Rules rules, std::size_t layouts);

  /// The link layout that the next pair must use.
  [[nodiscard]] std::size_t next_layout() const { return old_times_.size() % by_layout_.size(); }
  void add(double old_time, double new_time);

  /// Whether the interval lies wholly within the threshold or wholly beyond it.
  [[nodiscard]] bool settled() const { return settled_.has_value(); }
  /// If it is not settled, this is the last look, with the half of the risk that was kept for it.
  [[nodiscard]] Change conclude() const;

 private:
  [[nodiscard]] Change look(double risk) const;

  std::string name_;
  Rules rules_;
  std::vector<double> old_times_;
  std::vector<double> new_times_;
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

/// One short run of a benchmark in a link layout. Nothing if the side lacks that benchmark.
using Sampler = std::function<std::optional<Series>(const std::string& name, std::size_t layout)>;

struct PairingPlan {
  Sampler old_side;
  Sampler new_side;
  std::size_t layouts = 1;
  double threshold = Rules().threshold;
  /// The part of the time that is spent. From 1 on, only a benchmark's first pair still runs.
  std::function<double()> spent;
};

/// Runs the sides in short pairs until each benchmark is settled or the time is spent.
std::vector<Change> compare_in_pairs(const std::vector<std::string>& names,
                                     const PairingPlan& plan);

}  // namespace friends4::bench
