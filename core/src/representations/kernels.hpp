// The kernel of each representation. table.cpp names them.
#pragma once

#include <friends4/representation.hpp>

#include <vector>

namespace friends4 {

Outcome play_column_lists(const Board& board, int max_rounds, Board* after);
Outcome play_column_stacks(const Board& board, int max_rounds, Board* after);
Outcome play_grid_queue(const Board& board, int max_rounds, Board* after);
Outcome play_grid(const Board& board, int max_rounds, Board* after);

Outcome play_bitplanes(const Board& board, int max_rounds, Board* after);
std::vector<Build> bitplanes_builds();

inline constexpr int simd_max_side = 32;
Outcome play_simd(const Board& board, int max_rounds, Board* after);
std::vector<Build> simd_builds();

inline Outcome play_auto(const Board& board, int max_rounds, Board* after) {
  return board.rows() <= simd_max_side && board.columns() <= simd_max_side
             ? play_simd(board, max_rounds, after)
             : play_bitplanes(board, max_rounds, after);
}

}  // namespace friends4
