// Finds the CMake targets that are built from some sources, and the options that they need.
#pragma once

#include "project.hpp"

namespace friends4 {

struct TargetSearch {
  std::optional<Project> found;
  std::string why_not = {};
};

/// Configures a copy of the working tree with more and more options switched, above all those that
/// match `switch_pattern`. If the project names targets, it looks for those and not for `sources`.
TargetSearch find_targets(Project project, const std::vector<fs::path>& sources,
                          const std::string& switch_pattern, const Environment& environment = {});

}  // namespace friends4
