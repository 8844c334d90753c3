#include "hard_boards.hpp"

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
    for (int first = 0; first + count <= board.rows() && board.rows() - count >= shortest_side;
         first += (count + 1) / 2) {
      std::vector<std::string> fewer = rows;
      fewer.erase(fewer.begin() + first, fewer.begin() + first + count);
      boards.push_back(Board::from_rows(fewer));
    }
    for (int first = 0;
         first + count <= board.columns() && board.columns() - count >= shortest_side;
         first += (count + 1) / 2) {
      std::vector<std::string> narrower = rows;
      for (std::string& row : narrower) row.erase(first, count);
      boards.push_back(Board::from_rows(narrower));
    }
  }
  if (Board renamed = with_first_letters(board); renamed != board)
    boards.push_back(std::move(renamed));
  return boards;
}

}  // namespace friends4::props
