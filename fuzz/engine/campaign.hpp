// Fuzzing one target for a time.
#pragma once

#include <set>

#include "findings.hpp"
#include "libfuzzer_log.hpp"

namespace friends4::fuzz {

struct Campaign {
  double seconds = 60;  ///< Of wall time, for all the targets. Minimising is not counted.
  int jobs = 1;
  int seed = 1;
  bool from_nothing = false;
  bool keep_going = false;
};

/// What one fuzzer did.
struct Tally {
  std::string name;
  Status status = {};
  std::size_t inputs = 0;  ///< The seeds and the corpus, at the end.
  std::size_t new_inputs = 0;
  std::set<std::string> causes = {};     ///< Of the findings that it met.
  std::vector<std::string> builds = {};  ///< That it could run, if it has said.
  double seconds = 0;                    ///< Without minimising.
  std::string trouble = {};              ///< Why it has not passed, even with no finding.
  std::set<std::string> warnings = {};
};

/// After an interrupt or an error, it gives what was known by then.
Tally fuzz_for(double seconds, const Fuzzer& fuzzer, const Campaign& campaign, Findings& findings);

}  // namespace friends4::fuzz
