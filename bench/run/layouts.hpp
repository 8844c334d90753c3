// Links a revision's files again in any layout. Each link replaces the file that the build made, so
// a program finds its data and libraries as it always does.
#pragma once

#include "program.hpp"

namespace friends4::bench {

/// For each file, the command that links it, without its -o.
using LinkCommands = std::map<fs::path, support::Command>;

/// The layout that the project's own link gives. Unlike the others, it keeps its symbols.
inline constexpr std::optional<std::size_t> original_layout = std::nullopt;

/// Prepares the program for `count` layouts. It gets none if lld is missing or cannot link it.
void add_layouts(Program& program, const LinkCommands& commands, std::size_t count);
/// Relinks the programs in this layout, in parallel. Past the last layout, the numbers wrap.
void use_layout(const std::vector<const Program*>& programs, std::optional<std::size_t> layout);

}  // namespace friends4::bench
