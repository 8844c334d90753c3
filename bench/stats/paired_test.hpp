// The median ratio of short pairs. No clock, no process and no printing.
#pragma once

#include "change.hpp"

namespace friends4::bench {

/// Of one iteration, on the two sides at about the same moment.
struct Costs {
  double before = 0;
  double after = 0;

  [[nodiscard]] double log_ratio() const { return std::log(after / before); }
};

/// Judges pairs as they come. It looks only when the visits have doubled, and each look spends a
/// part of the risk, so that stopping early adds no false alarms.
class PairedTest {
 public:
  PairedTest(std::string name, Rules rules, std::size_t layouts);

  void add(std::size_t layout, Costs costs);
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
  std::size_t visits_ = 0;
  std::vector<std::vector<double>> by_layout_;  // Logarithms of the ratios.
  int looks_ = 0;
  std::optional<Change> settled_;
};

}  // namespace friends4::bench
