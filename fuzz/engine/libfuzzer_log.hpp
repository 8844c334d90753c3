// What libFuzzer's stderr says.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace friends4::fuzz {

struct Status {
  long runs = 0;
  std::optional<long> edges = {};
};

/// From the last status line.
Status read_status(std::string_view log);

/// Of the files that it was given to run.
std::size_t count_started_inputs(std::string_view log);

/// The report of a failure with the stack of a crash, without the status lines before it and the
/// input after.
std::string read_failure(std::string_view log);

/// What tells one fault from another, such as "leak in grid.cpp:31". Empty if there is no report.
std::string read_cause(std::string_view log);

/// Whether the failure has a stack, but no line of source in it.
bool lacks_symbols(std::string_view log);

}  // namespace friends4::fuzz
