// The verbs that compare, and the options that explain and bisect share with them.
#pragma once

#include "comparison.hpp"

namespace friends4::bench {

struct InvestigationOptions {
  std::string old_side;
  std::string new_side;
  Project project;
  Settings settings;
  bool strict = false;
  std::string json_file;
  std::string markdown_file;
  std::string html_file;
};

/// Checks the outputs before long work, and opens the project if a side is a revision.
InvestigationOptions prepared(InvestigationOptions options);

int compare_command(const InvestigationOptions& options, const std::string& command_line);

struct CalibrationOptions {
  Settings settings{.seconds = 2};
  int trials = 10;
  std::vector<int> slowdowns{1, 2, 5, 10};  ///< In percent.
};

int calibrate_command(const CalibrationOptions& options);

}  // namespace friends4::bench
