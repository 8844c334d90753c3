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
  std::optional<std::string> answer = {};
  std::string failure = {};  ///< Why there is no answer, such as "crashed".
  std::string details = {};  ///< The error's message and its place in the user's file.
};

class Solution {
 public:
  enum class Mode {
    fresh,    ///< Each case starts with new globals, as at the contest's online judge.
    reuse,    ///< Globals survive from one case to the next.
    explain,  ///< Like `fresh`, but a crash's stack is symbolised, which is slow.
  };

  /// Compiles the solution. Throws if that fails or the language is not installed.
  explicit Solution(SourceFile source);

  /// Sends the board to the adapter, starting it if need be. Throws if the solution cannot load.
  Reply solve(const Board& board, Mode mode, support::Seconds limit);

 private:
  void start_adapter(Mode mode);

  SourceFile source_;
  support::ScratchFolder scratch_;
  std::vector<std::string> adapter_command_;  // Without its last argument, the mode.
  std::optional<support::Process> process_;
  Mode mode_ = Mode::fresh;
};

}  // namespace friends4::props
