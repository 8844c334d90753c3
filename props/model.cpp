#include "model.hpp"

#include <utility>

namespace friends4::model {

Rows without_squares(const Rows& before) {
  Rows rows = before;
  for (std::size_t r = 0; r + 1 < rows.size(); ++r) {
    for (std::size_t c = 0; c + 1 < rows[0].size(); ++c) {
      const char block = before[r][c];
      if (block == before[r][c + 1] && block == before[r + 1][c] && block == before[r + 1][c + 1]) {
        rows[r][c] = rows[r][c + 1] = rows[r + 1][c] = rows[r + 1][c + 1] = '.';
      }
    }
  }
  return rows;
}

int play_round(Rows& rows) {
  const Rows before = std::exchange(rows, without_squares(rows));
  const std::size_t height = rows.size();
  int removed = 0;
  for (std::size_t c = 0; c < rows[0].size(); ++c) {
    std::size_t stack_top = height;  // The row of the highest block that has landed.
    for (std::size_t r = height; r-- > 0;) {
      if (rows[r][c] != before[r][c]) ++removed;
      if (rows[r][c] != '.') std::swap(rows[r][c], rows[--stack_top][c]);
    }
  }
  return removed;
}

Game play(Rows rows, int max_rounds) {
  Game game{.rows = std::move(rows)};
  for (; game.rounds < max_rounds; ++game.rounds) {
    const int removed = play_round(game.rows);
    if (removed == 0) break;
    game.removed += removed;
  }
  return game;
}

}  // namespace friends4::model
