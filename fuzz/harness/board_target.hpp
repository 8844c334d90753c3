// A target states that it takes boards by defining `check_board` in place of `check_input`. Its
// inputs are then mutated, minimised and drawn as boards.
#pragma once

#include "props/answers.hpp"
#include "target.hpp"

namespace friends4::fuzz {

struct BoardCase {
  Board board;
  /// This has one build while fuzzing, and all in a replay. Some may not fit the board.
  std::span<const Representation> solvers;
  /// The input's hash, by which a target may pick one check. A replay has none, and runs them all.
  std::optional<std::size_t> hash = {};
  /// Whether to run checks that cost more than a solver: on 1 input in 32, and always in a replay.
  bool thorough = hash.value_or(0) % 32 == 0;
};

std::optional<props::Violation> check_board(const BoardCase& input);

}  // namespace friends4::fuzz
