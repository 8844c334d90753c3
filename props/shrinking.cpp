#include "shrinking.hpp"

#include <algorithm>
#include <set>

#include "model.hpp"

namespace friends4::props {
namespace {

// Renames the letters in order of appearance: "XQ/QX" becomes "AB/BA".
Board relettered_from_a(const Board& board) {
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

// Adds copies of the board that each lack one run of rows or of columns, the longest runs first.
void add_smaller_boards(std::vector<Board>& boards, const Board& board, int shortest_side) {
  const std::vector<std::string> rows = board.to_rows();
  const int longest_side = std::max(board.rows(), board.columns());
  for (int count = longest_side / 2; count > 0; count /= 2) {
    // The runs overlap by half, but a huge board gets only about 128 of each length.
    const int stride = std::max((count + 1) / 2, longest_side / 128);
    const int rows_left = board.rows() - count;
    for (int first = 0; rows_left >= shortest_side && first <= rows_left; first += stride) {
      std::vector<std::string> fewer = rows;
      fewer.erase(fewer.begin() + first, fewer.begin() + first + count);
      boards.push_back(Board::from_rows(fewer));
    }
    const int columns_left = board.columns() - count;
    for (int first = 0; columns_left >= shortest_side && first <= columns_left; first += stride) {
      std::vector<std::string> narrower = rows;
      for (std::string& row : narrower) row.erase(first, count);
      boards.push_back(Board::from_rows(narrower));
    }
  }
}

std::set<Cell> colours_in(const Board& board) {
  std::set<Cell> colours(board.cells().begin(), board.cells().end());
  colours.erase(empty_cell);
  return colours;
}

// Ranks boards for shrinking: by their number of colours, then by how many adjacent cells differ.
std::pair<std::size_t, int> complexity_of(const Board& board) {
  const std::span<const Cell> cells = board.cells();
  const std::size_t rows = board.rows();
  int differences = 0;
  for (std::size_t at = 0; at < cells.size(); ++at) {
    if (at % rows > 0 && cells[at] != cells[at - 1]) ++differences;  // From the cell below.
    if (at >= rows && cells[at] != cells[at - rows]) ++differences;  // From the cell to the left.
  }
  return {colours_in(board).size(), differences};
}

/// Gives `colour` to each block for which `is_painted(row, column, cell)` holds.
Board painted(const Board& board, Cell colour, auto is_painted) {
  std::vector<Cell> cells(board.cells().begin(), board.cells().end());
  for (int at = 0; Cell & cell : cells) {
    if (cell != empty_cell && is_painted(at % board.rows(), at / board.rows(), cell)) cell = colour;
    ++at;
  }
  return Board::from_cells(board.size(), cells);
}

// Adds simpler boards of the same size: one colour is merged into another, or one tile of a 2x2,
// 4x4 or 8x8 grid is painted in the commonest colour.
void add_recoloured(std::vector<Board>& boards, const Board& board) {
  const std::set<Cell> colours = colours_in(board);
  if (colours.size() < 2) return;
  const auto complexity = complexity_of(board);
  const auto add_if_simpler = [&](Cell colour, auto is_painted) {
    Board plainer = painted(board, colour, is_painted);
    if (complexity_of(plainer) < complexity) boards.push_back(std::move(plainer));
  };
  const Cell commonest = std::ranges::max(
      colours, {}, [&](Cell colour) { return std::ranges::count(board.cells(), colour); });
  for (const Cell merged : colours) {
    // Also try the previous colour, since merging into the commonest makes many new squares.
    const Cell previous = merged == *colours.begin() ? *colours.rbegin() : *--colours.find(merged);
    for (const Cell kept : std::set{commonest, previous})
      add_if_simpler(kept, [=](int, int, Cell cell) { return cell == merged; });
  }
  for (const int tiles_per_side : {2, 4, 8}) {
    for (int tile = 0; tile < tiles_per_side * tiles_per_side; ++tile) {
      add_if_simpler(commonest, [&](int row, int column, Cell) {
        return row * tiles_per_side / board.rows() == tile / tiles_per_side &&
               column * tiles_per_side / board.columns() == tile % tiles_per_side;
      });
    }
  }
}

}  // namespace

std::vector<Board> simpler_boards(const Board& board, int shortest_side) {
  std::vector<Board> boards;
  if (const std::set<Cell> colours = colours_in(board); colours.size() > 1)  // Try one colour.
    boards.push_back(painted(board, *colours.begin(), [](int, int, Cell) { return true; }));
  add_smaller_boards(boards, board, shortest_side);
  // Dropping a row breaks a cascade, so also try the board after one round.
  const bool allows_empty_cells = shortest_side == 1;
  if (model::Rows later = board.to_rows(); allows_empty_cells && model::play_round(later) > 0)
    boards.push_back(Board::from_rows(later));
  add_recoloured(boards, board);
  if (Board renamed = relettered_from_a(board); renamed != board)
    boards.push_back(std::move(renamed));
  return boards;
}

}  // namespace friends4::props
