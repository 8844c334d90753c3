// Every law of the properties holds on any board.
#include "props/laws.hpp"
#include "fuzz/harness/board_target.hpp"

auto friends4::fuzz::check_board(const BoardCase& input) -> std::optional<props::Violation> {
  if (input.hash) return props::check_one_law(*input.hash, input.solvers.front(), input.board);
  // A replay checks every law, including the one for batches, which `check_laws` leaves out.
  const std::optional<props::Violation> broken = props::check_laws(input.solvers, input.board);
  return broken ? broken : props::check_batch(input.board);
}
