// `bench init`: search.cpp finds a project's programs, and command.cpp tries them and writes the
// file.
#pragma once

#include "bench/commands/options.hpp"

namespace friends4::bench {

/// `project` with the CMake targets that use Google Benchmark, and the options that they need.
/// Where it cannot tell, it throws what it found and the lines to fill in.
Project with_programs_found(Project project);

int init_command(const InvestigationOptions& options);

}  // namespace friends4::bench
