// The options that the verbs share.
#pragma once

#include "bench/measure/comparison.hpp"
#include "core/support/report/outputs.hpp"

namespace friends4::bench {

struct InvestigationOptions {
  std::string old_side;
  std::string new_side;
  std::vector<std::string> sides = {"."};  ///< `prepared` puts OLD and NEW here, if they are given.
  Project project;
  std::vector<std::string> pattern_thresholds;  ///< Each is PATTERN=PERCENT.
  std::vector<std::string> variants;            ///< Each is NAME=CMAKE_ARG.
  Settings settings;
  bool strict = false;
  bool details = false;
  support::Outputs outputs;
  std::string command_line;   ///< The reports quote it as it was typed.
  std::string project_flags;  ///< The flags that a suggested command must repeat.

  [[nodiscard]] Gate gate() const { return {strict, !project.shard.empty()}; }
};

/// Checks the options, opens the project if a side is a revision, and fills in the settings.
InvestigationOptions prepared(InvestigationOptions options);

}  // namespace friends4::bench
