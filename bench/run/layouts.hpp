// Links a revision's files again in any layout. Each link replaces the file that the build made, so
// a program finds its data and libraries as it always does.
#pragma once

#include "program.hpp"

namespace friends4::bench {

/// For each file, the command that links it, without its -o.
using LinkCommands = std::map<fs::path, support::Command>;

/// Gives the program its layouts, unless lld is missing or cannot link all these files.
void add_layouts(Program& program, const LinkCommands& commands, std::size_t count);
/// Links all the programs in parallel. nullopt stands for the layout that the project itself gives.
void use_layout(const std::vector<const Program*>& programs, std::optional<std::size_t> layout);

}  // namespace friends4::bench
