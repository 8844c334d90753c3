// The options that the verbs share.
#pragma once

#include "bench/measure/comparison.hpp"
#include "core/support/report/outputs.hpp"

namespace friends4::bench {

struct InvestigationOptions {
  std::string old_side;
  std::string new_side;
  std::vector<std::string> sides;  ///< In place of those two, for a verb that takes any number.
  Project project;
  std::vector<std::string> pattern_thresholds;  ///< As typed.
  std::vector<std::string> variants;            ///< Likewise.
  Settings settings;
  bool strict = false;
  bool details = false;
  support::Outputs outputs;
  std::string command_line;   ///< As it was typed.
  std::string project_flags;  ///< Those of it that a further command on the project needs.

  [[nodiscard]] Gate gate() const { return {strict, !project.shard.empty()}; }
};

/// Checks them before long work, opens the project if a side is a revision, and fills in the
/// settings.
InvestigationOptions prepared(InvestigationOptions options);

}  // namespace friends4::bench
