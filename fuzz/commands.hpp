#pragma once

#include "libfuzzer_log.hpp"
#include "workspace.hpp"

namespace friends4::fuzz {

std::string status_line(const std::string& name, const Status& status, std::size_t corpus_size,
                        bool ok);

/// Shares `seconds` of wall time among the targets and the cores.
int fuzz_command(const Workspace& workspace, const std::vector<std::string>& names, double seconds);

/// A user's C++ solution against the model. It needs no checkout.
int fuzz_solution_command(const std::string& file, double seconds);

int replay_command(const Workspace& workspace, const std::vector<std::string>& files);

int merge_command(const Workspace& workspace, const std::vector<std::string>& folders);

int coverage_command(const Workspace& workspace, bool seeds_only);

}  // namespace friends4::fuzz
