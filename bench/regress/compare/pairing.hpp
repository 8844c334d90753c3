// Shares the time of a comparison among its benchmarks and layouts. No process and no printing.
#pragma once

#include "trial.hpp"

namespace friends4::bench {

struct PairingPlan {
  /// A visit runs each open benchmark for a while, in one layout.
  std::function<void(std::size_t layout)> begin_visit;
  /// Nothing if the measuring must end at once.
  std::function<std::optional<Pair>(const std::string& name, bool old_first)> take_pair;
  /// A pair of whole runs for each name, of which there are up to `whole_runs_at_once`. None if the
  /// measuring must end at once.
  std::function<std::vector<Pair>(const std::vector<std::string>& names)> take_whole_runs;
  std::function<Rules(const std::string& name)> rules_for;
  /// Seconds since the comparison began.
  std::function<double()> now;
  double seconds = 0;
  std::size_t layouts = 1;
  std::size_t whole_runs_at_once = 1;
  /// If set, a benchmark that lacks what a verdict needs when the time is spent still gets it. This
  /// is first told how many seconds that will take.
  std::function<void(double seconds)> announce_overtime = {};
};

/// Runs the sides in short pairs and whole runs, until each benchmark is settled or the time is
/// spent.
std::vector<Change> compare_in_pairs(const std::vector<std::string>& names,
                                     const PairingPlan& plan);

}  // namespace friends4::bench
