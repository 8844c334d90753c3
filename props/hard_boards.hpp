// Boards that reach the places where solvers go wrong. Uniform random boards seldom do.
#pragma once

#include <friends4/board.hpp>

#include <map>

namespace rc {
template <class Value>
class Gen;
}

namespace friends4::props {

enum class Limits {
  library,  ///< Any size, and empty cells.
  contest,  ///< 2 to 30 a side, and full.
};

/// These generate hard boards. The first picks sizes mostly near the width of a lane or a word.
rc::Gen<Board> hard_boards(Limits limits);
rc::Gen<Board> hard_boards_of(const rc::Gen<Size>& sizes, Limits limits);

/// Returns one of `hard_boards`, for use outside a property.
Board hard_board(std::uint64_t seed, Limits limits);

/// Counts the board in each of its classes, such as "partly empty", to show what a search reached.
void count_board_classes(const Board& board, std::map<std::string, int>& census);

}  // namespace friends4::props
