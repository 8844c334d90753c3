// What libFuzzer's stderr says.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace friends4::fuzz {

struct SourceLine {
  std::string file;
  int line = 0;

  auto operator<=>(const SourceLine&) const = default;  // NOLINT(modernize-use-nullptr)
};

struct Status {
  long runs = 0;
  std::optional<long> edges = {};
  bool is_past_corpus = false;
};

/// From the last status line.
Status read_status(std::string_view log);

/// Of the files that it was given to run.
std::string last_started_input(std::string_view log);

/// The report of a failure with the stack of a crash, without the status lines before it and the
/// input after.
std::string read_failure(std::string_view log);

/// What tells one fault from another, such as "leak in grid.cpp:31". Empty if there is no report.
std::string read_cause(std::string_view log);

/// Such as "leak": the part of a cause that stays when lines move.
std::string kind_in(const std::string& cause);

/// The innermost frame of the failure that is in the project's own code.
SourceLine read_place(std::string_view log);

/// From -print_coverage: where each function starts, and whether it was entered.
std::map<SourceLine, bool> read_functions(const std::string& log);

/// Whether the failure has a stack, but no line of source in it.
bool lacks_symbols(std::string_view log);

}  // namespace friends4::fuzz
