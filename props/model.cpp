#include "model.hpp"

#include <utility>

namespace friends4::model {

int play_round(Rows& rows) {
  const Rows before = rows;
  const std::size_t height = rows.size();
  const std::size_t width = rows[0].size();
  for (std::size_t r = 0; r + 1 < height; ++r) {
    for (std::size_t c = 0; c + 1 < width; ++c) {
      const char block = before[r][c];
      if (block == before[r][c + 1] && block == before[r + 1][c] && block == before[r + 1][c + 1]) {
        rows[r][c] = rows[r][c + 1] = rows[r + 1][c] = rows[r + 1][c + 1] = '.';
      }
    }
  }

  int removed = 0;
  for (std::size_t c = 0; c < width; ++c) {
    std::size_t floor = height;
    for (std::size_t r = height; r-- > 0;) {
      if (rows[r][c] != before[r][c]) ++removed;
      if (rows[r][c] != '.') std::swap(rows[r][c], rows[--floor][c]);
    }
  }
  return removed;
}

Game play(Rows rows) {
  Game game;
  for (int removed = 0; (removed = play_round(rows)) > 0; ++game.rounds) game.removed += removed;
  game.rows = std::move(rows);
  return game;
}

}  // namespace friends4::model
