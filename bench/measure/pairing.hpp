// Runs the benchmarks of a comparison as the schedule says. No process and no printing.
#pragma once

#include "trial.hpp"

namespace friends4::bench {

struct PairingPlan {
  /// Nothing if the measuring must end at once.
  std::function<std::optional<Pair>(const std::string& name, bool old_first)> take_pair;
  /// A pair of whole runs for each name. None if the measuring must end at once.
  std::function<std::vector<Pair>(const std::vector<std::string>& names)> take_whole_runs;
  std::function<Rules(const std::string& name)> rules_for;
  Timetable timetable;
};

std::vector<Change> compare_in_pairs(const std::vector<std::string>& names,
                                     const PairingPlan& plan);

}  // namespace friends4::bench
