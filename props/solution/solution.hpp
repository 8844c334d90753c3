// Runs a user's solution in a child process, with limits on time, memory and output. No sandbox.
//
// Each language has an adapter. Its last argument is "fresh" or "reuse": whether each case starts
// with new globals. It writes "ready" on descriptor 4 once the solution is loaded. Then for each
// line of rows on descriptor 3 it writes a line with the answer on 4. On any failure it ends.
#pragma once

#include <friends4/board.hpp>

#include "core/support/files.hpp"
#include "core/support/process/process.hpp"
#include "source_file.hpp"

namespace friends4::props {

inline constexpr std::size_t solution_memory_limit = std::size_t{1} << 30;

/// Returns whether the board is full and from 2x2 to `limit`. A solution is given no other boards.
bool is_contest_board(const Board& board, Size limit = {30, 30});

struct Reply {
  std::optional<std::string> answer;
  std::string failure = {};  ///< Why there is no answer, such as "crashed".
  std::string details = {};  ///< The error's message and its place in the user's file.
};

class Solution {
 public:
  enum class Mode {
    fresh,    ///< Each case starts with new globals, as at the judge.
    reuse,    ///< Globals survive from one case to the next.
    explain,  ///< Like `fresh`, but it takes the time to find the lines of a crash.
  };

  /// Compiles it. Throws if that fails or the language is not installed.
  explicit Solution(SourceFile source);

  /// Throws if the solution cannot even be loaded.
  Reply solve(const Board& board, Mode mode, support::Seconds limit);

 private:
  void start(Mode mode);

  SourceFile source_;
  support::ScratchFolder scratch_;
  std::vector<std::string> adapter_;  // The adapter's command line, less the mode.
  std::optional<support::Process> process_;
  Mode mode_ = Mode::fresh;
};

}  // namespace friends4::props
