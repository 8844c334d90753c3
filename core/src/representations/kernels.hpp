// The kernel of each representation, and the loop that the simple ones share. table.cpp names them.
#pragma once

#include <friends4/representation.hpp>

#include <algorithm>
#include <vector>

namespace friends4 {

/// Plays up to `max_rounds` on a `Game` that is built from a Board and has the three steps:
///   bool mark()    marks every square, and tells whether there is one
///   int vanish()   takes the marked blocks away, and counts them
///   void fall()    closes the holes
/// Its `cells()` gives what is left, in the order of `Board::cells()`.
template <class Game>
Outcome play_rounds(const Board& board, int max_rounds, Board* after) {
  Game game(board);
  Outcome outcome;
  for (; outcome.rounds < max_rounds && game.mark(); ++outcome.rounds) {
    outcome.removed += game.vanish();
    game.fall();
  }
  if (after != nullptr) *after = Board::from_cells(board.size(), game.cells());
  return outcome;
}

Outcome play_column_lists(const Board& board, int max_rounds, Board* after);
Outcome play_column_stacks(const Board& board, int max_rounds, Board* after);
Outcome play_grid_queue(const Board& board, int max_rounds, Board* after);
Outcome play_grid(const Board& board, int max_rounds, Board* after);

Outcome play_bitplanes(const Board& board, int max_rounds, Board* after);
std::vector<Build> bitplanes_builds();

inline constexpr int simd_max_side = 32;
Outcome play_simd(const Board& board, int max_rounds, Board* after);
std::vector<Build> simd_builds();

inline constexpr int simd_64_max_side = 64;
Outcome play_simd_64(const Board& board, int max_rounds, Board* after);
std::vector<Build> simd_64_builds();

inline int longer_side(const Board& board) { return std::max(board.rows(), board.columns()); }

inline Outcome play_auto(const Board& board, int max_rounds, Board* after) {
  const int side = longer_side(board);
  if (side <= simd_max_side) return play_simd(board, max_rounds, after);
  return (side <= simd_64_max_side ? play_simd_64 : play_bitplanes)(board, max_rounds, after);
}

}  // namespace friends4
