#pragma once

#include <friends4/board.hpp>

#include <vector>

namespace friends4::props {

/// Candidates for a simpler failing board, the boldest first: without a run of rows or columns,
/// down to each single one, and then with the letters renamed from A on.
std::vector<Board> simpler_boards(const Board& board, int shortest_side = 1);

}  // namespace friends4::props
