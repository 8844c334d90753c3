#pragma once

#include <set>

#include "findings.hpp"

namespace friends4::fuzz {

struct Campaign {
  double seconds = 60;  ///< Wall time for all the targets together. Minimising is not counted.
  int jobs = 1;
  int seed = 1;
  bool from_nothing = false;  ///< Starts without stored seeds or a corpus, and saves no corpus.
  bool keep_going = false;    ///< Goes on fuzzing a target after a finding.
};

struct TargetResult {
  std::string name;
  Status status = {};
  long inputs = 0;  ///< The number of seeds and corpus files at the end.
  long new_inputs = 0;
  std::set<std::string> causes = {};  ///< The causes of the findings that it met.
  double seconds = 0;                 ///< The time that it took, without minimising.
  std::string trouble = {};           ///< Why fuzzing was incomplete, or empty if it was not.
  std::set<std::string> warnings = {};
  Strings instruction_sets = {};
};

/// Fuzzes one target. An interrupt or an error ends it early, and becomes the result's `trouble`.
TargetResult fuzz_for(double seconds, const Fuzzer& fuzzer, const Campaign& campaign,
                      Findings& findings);

}  // namespace friends4::fuzz
