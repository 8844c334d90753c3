// Reads what libFuzzer and the sanitizers print on stderr.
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
  std::optional<long> edges = {};  ///< libFuzzer gives these only after it has run the corpus.
  bool is_mutating = false;        ///< It has run the corpus, and begun to try new inputs.
};

struct Failure {
  std::string report;      ///< The message and the stack, or else the end of the log.
  std::string cause = {};  ///< Such as "leak in grid.cpp:31". Empty if the log has no message.
  SourceLine place = {};   ///< The innermost frame that is in the project's own code.
  std::string input = {};  ///< In a replay, the file that was running.
};

Status read_status(std::string_view log);
Failure read_failure(std::string_view log);

/// Returns "leak" for "leak in grid.cpp:31". Revisions are compared by kind, since lines move.
std::string kind_of_fault(const std::string& cause);

/// Reads the output of -print_coverage: where each function starts, and whether it was entered.
std::map<SourceLine, bool> read_entered_functions(const std::string& log);

}  // namespace friends4::fuzz
