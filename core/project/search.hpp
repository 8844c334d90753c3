// Finds the CMake targets that are built from some sources, and the options that they need.
#pragma once

#include "project.hpp"

namespace friends4 {

struct TargetSearch {
  std::optional<Project> found;
  std::string why_not = {};
};

/// Configures a copy of the working tree with various CMake options, until it has the project's
/// targets or, if none is named, executables built from `sources`. It first tries turning on the
/// options that match `switch_pattern`, such as "BENCH".
TargetSearch find_targets(Project project, const std::vector<fs::path>& sources,
                          const std::string& switch_pattern, const Environment& environment = {});

}  // namespace friends4
