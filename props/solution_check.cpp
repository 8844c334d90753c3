#include "solution_check.hpp"

#include <fmt/format.h>

#include "model.hpp"
#include "programs/drawing.hpp"
#include "programs/terminal.hpp"

namespace friends4::props {
namespace {

using programs::Seconds;
using Mode = programs::Solution::Mode;

// Short for a small board, since an endless loop costs this much at each step of the shrinking.
Seconds short_limit(const Board& board) {
  return Seconds(0.25 + static_cast<double>(board.size().area()) / 400);
}

// For 30x30 this is the judge's ten seconds.
Seconds full_limit(const Board& board) { return std::max(4 * short_limit(board), Seconds(3)); }

// Python's `/` gives 14.0, which the judge takes for 14.
bool equals(const std::string& answer, int right) {
  return answer == std::to_string(right) || answer == std::to_string(right) + ".0";
}

}  // namespace

SolutionCheck::SolutionCheck(const std::string& file)
    : file_(file), solution_(programs::read_source_file(file)) {}

Verdict SolutionCheck::judge(const Board& board) {
  return judge(board, Mode::fresh, patient_ ? full_limit(board) : short_limit(board));
}

Verdict SolutionCheck::judge(const Board& board, Mode mode, Seconds limit) {
  const programs::Reply reply = solution_.solve(board, mode, limit);
  const int right = model::play(board.to_rows()).removed;
  details_ = reply.details;
  if (reply.answer && equals(*reply.answer, right)) return std::nullopt;
  return Violation{"the answer equals the model's", file_, std::to_string(right),
                   reply.answer.value_or(reply.failure)};
}

bool SolutionCheck::confirm(Failure& failure) {
  const Verdict again = judge(failure.board, Mode::explain, full_limit(failure.board));
  if (again) failure.violation = *again;
  patient_ = !again;
  return again.has_value();
}

bool SolutionCheck::keeps_state(std::uint64_t seed) {
  constexpr int calls = 100;
  for (int call = 0; call < calls; ++call) {
    const Board board = hard_board(seed + call, Limits::contest);
    // A board that fails afresh too is no sign of state.
    if (judge(board, Mode::reuse, full_limit(board)) &&
        !judge(board, Mode::fresh, full_limit(board)))
      return true;
  }
  return false;
}

std::string SolutionCheck::describe(const Failure& failure) const {
  const Board& board = failure.board;
  std::string text = fmt::format(
      "{} is wrong on this {} board:\n\n{}\n  expected: {}\n  got:      {}\n\n{}{}The right "
      "rounds:\n\n",
      programs::printable(file_), to_text(board.size()), programs::draw_board(board),
      failure.violation.expected, failure.violation.got, details_, details_.empty() ? "" : "\n");
  programs::draw_rounds(board, programs::use_colour(),
                        [&](std::string_view part) { text += part; });
  return text + fmt::format("\nFor the judge's test box (it returns {}):\n{}, {}, [{}]\n",
                            failure.violation.expected, board.rows(), board.columns(),
                            programs::quoted_rows(board));
}

}  // namespace friends4::props
