#include <rapidcheck.h>

#include "hard_boards.hpp"
#include "model.hpp"

#include <algorithm>

namespace friends4::props {
namespace {

Board with_first_letters(const Board& board) {
  std::vector<std::string> rows = board.to_rows();
  std::string seen;
  for (std::string& row : rows) {
    for (char& cell : row) {
      if (cell == '.') continue;
      if (seen.find(cell) == std::string::npos) seen += cell;
      cell = static_cast<char>('A' + seen.find(cell));
    }
  }
  return Board::from_rows(rows);
}

}  // namespace

std::vector<Board> simpler_boards(const Board& board, int shortest_side) {
  const std::vector<std::string> rows = board.to_rows();
  std::vector<Board> boards;
  for (int count = std::max(board.rows(), board.columns()) / 2; count > 0; count /= 2) {
    const int stride = std::max((count + 1) / 2, std::max(board.rows(), board.columns()) / 128);
    for (int first = 0; first + count <= board.rows() && board.rows() - count >= shortest_side;
         first += stride) {
      std::vector<std::string> fewer = rows;
      fewer.erase(fewer.begin() + first, fewer.begin() + first + count);
      boards.push_back(Board::from_rows(fewer));
    }
    for (int first = 0;
         first + count <= board.columns() && board.columns() - count >= shortest_side;
         first += stride) {
      std::vector<std::string> narrower = rows;
      for (std::string& row : narrower) row.erase(first, count);
      boards.push_back(Board::from_rows(narrower));
    }
  }
  // A cascade breaks wherever a row is dropped, but it can be played a round on.
  if (model::Rows later = rows; shortest_side == 1 && model::play_round(later) > 0)
    boards.push_back(Board::from_rows(later));
  if (Board renamed = with_first_letters(board); renamed != board)
    boards.push_back(std::move(renamed));
  return boards;
}

rc::Gen<Board> with_shrinks(const rc::Gen<Board>& boards, Limits limits) {
  return rc::gen::shrink(rc::gen::noShrink(boards), [=](const Board& board) {
    return rc::seq::fromContainer(simpler_boards(board, limits == Limits::contest ? 2 : 1));
  });
}

}  // namespace friends4::props
