#pragma once

#include "workspace.hpp"

namespace friends4::fuzz {

/// Shares `seconds` of wall time among the targets and the cores.
int fuzz_command(const Workspace& workspace, const std::vector<std::string>& names, double seconds);

int replay_command(const Workspace& workspace, const std::vector<std::string>& files);

int merge_command(const Workspace& workspace, const std::vector<std::string>& folders);

int coverage_command(const Workspace& workspace, bool seeds_only);

}  // namespace friends4::fuzz
