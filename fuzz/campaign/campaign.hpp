// Fuzzing for a time, and the report of it.
#pragma once

#include <set>

#include "core/support/report/outputs.hpp"
#include "fuzz/engine/libfuzzer_log.hpp"
#include "fuzz/stored/findings.hpp"

namespace friends4::fuzz {

struct Campaign {
  double seconds = 60;  ///< Of wall time, for all the targets. Minimising is not counted.
  int jobs = 1;
  int seed = 1;
  bool from_nothing = false;
  bool keep_going = false;
  support::Outputs outputs;
};

/// What one fuzzer did.
struct Tally {
  std::string name;
  Status status = {};
  std::size_t inputs = 0;  ///< The seeds and the corpus, at the end.
  std::size_t new_inputs = 0;
  std::set<std::string> causes = {};     ///< Of the findings that it met.
  std::vector<std::string> builds = {};  ///< That it could run, if it has said.
};

Tally fuzz_for(double seconds, const Fuzzer& fuzzer, const Campaign& campaign, Findings& findings);

/// Prints the report, writes its files, and gives the exit status.
int conclude(const Campaign& campaign, const std::vector<Tally>& tallies, const Findings& findings);

}  // namespace friends4::fuzz
