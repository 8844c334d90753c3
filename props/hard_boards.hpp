// Boards that reach the places where solvers go wrong. Uniform random boards seldom do.
#pragma once

#include <friends4/board.hpp>

#include <cstdint>
#include <string_view>
#include <vector>

namespace rc {
template <class Value>
class Gen;
}

namespace friends4::props {

enum class Limits {
  library,  ///< Any size, and empty cells.
  contest,  ///< 2 to 30 a side, and full.
};

rc::Gen<Board> hard_boards(Limits limits);
rc::Gen<Board> boards_of(const rc::Gen<Size>& sizes, Limits limits);
/// Shrinks by `simpler_boards` alone.
rc::Gen<Board> with_shrinks(const rc::Gen<Board>& boards, Limits limits);

/// One of `hard_boards`, outside a property.
Board hard_board(std::uint64_t seed, Limits limits);

struct BoardClass {
  std::string_view name;
  int boards = 0;
};

/// Adds the board to `census`, which starts empty. It is judged by itself and not by how it was
/// made, so the counts show what was reached.
void count_classes(const Board& board, std::vector<BoardClass>& census);

}  // namespace friends4::props
