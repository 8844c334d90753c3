// The library agrees with the model on any board.
#include "fuzz/harness/board_target.hpp"

namespace friends4::fuzz {

std::optional<props::Violation> check_board(const BoardCase& input) {
  std::optional<props::Violation> wrong = props::check_answers(input.solvers, input.board);
  if (!wrong && input.thorough) wrong = props::check_interface(input.board);
  return wrong;
}

}  // namespace friends4::fuzz
