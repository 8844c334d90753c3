// Every law of the properties holds on any board.
#include "props/laws.hpp"
#include "fuzz/harness/board_target.hpp"

auto friends4::fuzz::check_board(const BoardCase& input) -> std::optional<props::Violation> {
  if (input.draw) return props::check_one_law(*input.draw, input.solvers.front(), input.board);
  const std::optional<props::Violation> broken = props::check_laws(input.solvers, input.board);
  return broken ? broken : props::check_batch(input.board);  // A stored input may be for that law.
}
