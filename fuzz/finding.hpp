// From an input that fails to all that a person needs to mend the fault.
#pragma once

#include "workspace.hpp"

namespace friends4::fuzz {

/// Runs the target on one file.
programs::Exit replay(const Target& target, const std::filesystem::path& file);

/// The smallest input found, in about 20 s, that fails too.
std::string minimise(const Target& target, std::string input);

/// The stack from `log`, the input drawn as text, a unit test and the replay command.
std::string describe_finding(const Target& target, const std::filesystem::path& file,
                             std::string_view log);

}  // namespace friends4::fuzz
