// Every law of the properties holds on any board.
#include "props/laws.hpp"
#include "fuzz/harness/board_target.hpp"

namespace friends4::fuzz {

std::optional<props::Violation> check_board(const BoardCase& input) {
  if (input.draw) return props::check_one_law(*input.draw, input.solvers.front(), input.board);
  return props::check_laws(input.solvers, input.board);
}

}  // namespace friends4::fuzz
