// A target states that it takes boards by defining `check_board` in place of `check_input`. Its
// inputs are then mutated, minimised and drawn as boards.
#pragma once

#include "props/answers.hpp"
#include "target.hpp"

namespace friends4::fuzz {

struct BoardCase {
  Board board;
  /// One build while fuzzing, and all in a replay. Some may not fit the board.
  std::span<const Representation> solvers;
  /// Whether to run checks that cost more than a solver: now and then, and always in a replay.
  bool thorough = false;
};

std::optional<props::Violation> check_board(const BoardCase& input);

}  // namespace friends4::fuzz
