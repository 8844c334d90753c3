// A batch of unlike boards gives each the model's answer, in every build.
#include "fuzz/harness/board_target.hpp"

namespace friends4::fuzz {

std::optional<props::Violation> check_board(const BoardCase& input) {
  return props::check_batch(input.board);
}

}  // namespace friends4::fuzz
