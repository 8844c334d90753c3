// All that is known of one benchmark by one clock. No clock, no process and no printing.
//
// Short pairs are precise, but their median shows only the usual cost at the start of the loop. Two
// coarser views watch what it leaves out, and overrule it where they surely disagree:
//
//     the mean over the starts of the programs    sees a start that is now and then slow
//     whole runs                                  see what is rare or late in the loop
#pragma once

#include "paired_test.hpp"

namespace friends4::bench {

/// What another whole run would be for. The later, the more urgent.
enum class WholeRunNeed { none, narrower_bound, verdict, first };

class Evidence {
 public:
  Evidence(std::string name, Rules rules, std::size_t layouts);

  /// `is_new_start` unless the last pair came from the same processes.
  void add_short(std::size_t layout, Costs costs, bool is_new_start);
  void end_visit() { pairs_.end_visit(); }
  void add_whole(Costs costs, bool shared_core);

  [[nodiscard]] bool is_empty() const { return starts_.empty(); }
  [[nodiscard]] bool wants_pairs() const;
  /// Whether it has seen too few starts to rule out slow ones.
  [[nodiscard]] bool wants_starts() const;
  /// How many more a verdict needs at the least, each in a visit of its own.
  [[nodiscard]] std::size_t pairs_missing() const;
  [[nodiscard]] WholeRunNeed whole_run_need() const;
  [[nodiscard]] Change conclude() const;

 private:
  /// In logarithms.
  struct MeanRatio {
    double value = 0;
    double error = 0;
    double degrees = 0;
  };

  [[nodiscard]] bool is_decided_without_pairs() const;
  [[nodiscard]] std::vector<double> start_ratios() const;
  [[nodiscard]] std::optional<Estimate> huge_change() const;
  [[nodiscard]] Change by_short_pairs() const;

  [[nodiscard]] Estimate change_over_starts() const;
  [[nodiscard]] bool some_starts_may_be_slow() const;
  [[nodiscard]] bool some_starts_are_slow() const;

  [[nodiscard]] MeanRatio whole_ratio() const;
  [[nodiscard]] double late_bound() const;
  [[nodiscard]] bool whole_runs_may_disagree() const;
  [[nodiscard]] bool whole_runs_may_be_unlucky() const;
  [[nodiscard]] std::optional<Estimate> overruling_whole_change() const;

  std::string name_;
  Rules rules_;
  PairedTest pairs_;
  std::vector<Costs> starts_;  // The least costs of each, since noise only adds.
  std::vector<Costs> whole_;
  bool all_shared_core_ = true;
};

}  // namespace friends4::bench
