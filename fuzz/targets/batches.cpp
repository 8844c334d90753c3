// In a batch of different boards, each gets the model's answer, in every build.
#include "fuzz/harness/board_target.hpp"

auto friends4::fuzz::check_board(const BoardCase& input) -> std::optional<props::Violation> {
  return props::check_batch(input.board);
}
