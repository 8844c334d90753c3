// Shrinks a failing board to one that a person can read.
#pragma once

#include <friends4/board.hpp>

#include <vector>

namespace friends4::props {

/// Returns simpler variants of the board, the biggest change first. Repeating this always ends.
/// `shortest_side` is 1, or 2 for the contest's limits, which also forbid empty cells.
std::vector<Board> simpler_boards(const Board& board, int shortest_side = 1);

}  // namespace friends4::props
