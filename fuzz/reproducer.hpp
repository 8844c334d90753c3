// From an input that fails to all that a person needs to mend the fault.
#pragma once

#include "fuzzer.hpp"

namespace friends4::fuzz {

/// The smallest input found, in about 30 s, that fails for the same cause.
std::string minimise(Fuzzer fuzzer, std::string input, const std::string& cause);

/// The stack from `log`, the input drawn as text, a unit test and the replay command.
std::string describe_finding(const Fuzzer& fuzzer, const std::filesystem::path& file,
                             std::string_view log);

}  // namespace friends4::fuzz
