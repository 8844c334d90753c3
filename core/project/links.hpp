// Links a revision's programs again, by the commands that `compile` has noted in them: once with
// the agent, and then in as many layouts as are asked for.
#pragma once

#include "core/support/process/process.hpp"

namespace friends4::bench {

std::filesystem::path linked_agent();

/// The shared libraries that a program would load, with this command's environment.
std::vector<std::filesystem::path> libraries_of(support::Command start);

struct Relinked {
  std::vector<std::string> command = {};  ///< Of the first program. Empty if no link was seen.
  double seconds_for_a_layout = 0;        ///< 0 if it can have none.
};

/// Puts into `kept` the programs, under their `kept_name`, their own shared libraries, all that a
/// layout is linked from, and the first layout.
Relinked keep_programs(const std::vector<std::filesystem::path>& programs,
                       const std::filesystem::path& kept);
std::string kept_name(std::size_t program);

/// Fills KEPT/layout-SEED, unless it is there.
void link_layout(const std::filesystem::path& layout);

}  // namespace friends4::bench
