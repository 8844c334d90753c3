#pragma once

#include <friends4/representation.hpp>

namespace friends4 {

/// The rules, for a `Game` that is built from a Board and has the three steps:
///   bool mark()    marks every square, and tells whether there is one
///   int vanish()   takes the marked blocks away, and counts them
///   void fall()    closes the holes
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

}  // namespace friends4
