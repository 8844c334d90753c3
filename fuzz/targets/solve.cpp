// The library agrees with the model on any board.
#include "fuzz/harness/board_target.hpp"

auto friends4::fuzz::check_board(const BoardCase& input) -> std::optional<props::Violation> {
  std::optional<props::Violation> wrong = props::check_answers(input.solvers, input.board);
  if (!wrong && input.thorough) wrong = props::check_interface(input.board);
  return wrong;
}
