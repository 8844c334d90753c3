// Shrinks a failing board to one that a person can read.
#pragma once

#include <friends4/board.hpp>

#include <vector>

namespace friends4::props {

/// Returns simpler boards, the boldest change first: in one colour, without a run of rows or
/// columns, a round later (if cells may be empty), with fewer colours, with a plain area, and with
/// the letters renamed from A on. Repeated shrinking always ends.
std::vector<Board> simpler_boards(const Board& board, int shortest_side = 1);

}  // namespace friends4::props
