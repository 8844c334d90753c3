// Boards that reach the places where solvers go wrong. Uniform random boards seldom do.
#pragma once

#include <friends4/board.hpp>

#include <cstdint>
#include <string_view>
#include <vector>

namespace friends4::props {

enum class Limits {
  library,  ///< Any size, and empty cells.
  contest,  ///< 2 to 30 a side, and full.
};

Board hard_board(std::uint64_t seed, Limits limits);

struct BoardClass {
  std::string_view name;
  bool holds;
};

/// Judged from the board itself and not from how it was made, so the shares show what was reached.
std::vector<BoardClass> classes_of(const Board& board);

}  // namespace friends4::props
