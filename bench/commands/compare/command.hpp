// The verbs that compare, and the options that explain and bisect share with them.
#pragma once

#include "bench/measure/comparison.hpp"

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
  support::Outputs outputs;
  std::string command_line;   ///< As it was typed.
  std::string project_flags;  ///< Those of it that a further command on the project needs.
};

/// Checks them before long work, opens the project if a side is a revision, and fills in the
/// settings.
InvestigationOptions prepared(InvestigationOptions options);

int compare_command(const InvestigationOptions& options);

struct CalibrationOptions {
  int trials = 10;
  std::vector<int> slowdowns{1, 2, 5, 10};  ///< In percent.
};

int calibrate_command(const InvestigationOptions& options, const CalibrationOptions& calibration);

}  // namespace friends4::bench
