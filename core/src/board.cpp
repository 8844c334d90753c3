#include <friends4/board.hpp>
#include <friends4/text.hpp>

#include <algorithm>

#include "text/draft.hpp"

namespace friends4 {
namespace {

// Whether any cell is not a block. Without an early exit, so that the compiler vectorises it.
bool has_non_block(std::span<const Cell> cells) {
  Cell highest = 0;
  for (const Cell cell : cells) highest = std::max(highest, cell);
  return highest >= colour_count;
}

void require_settled(std::span<const Cell> column, int index) {
  const auto top = std::ranges::find_if(column, [](Cell cell) { return cell >= colour_count; });
  const auto stray = std::find_if(top, column.end(), [](Cell cell) { return cell != empty_cell; });
  if (stray == column.end()) return;
  throw InvalidBoard(
      "row " + std::to_string(column.end() - stray) + ", column " + std::to_string(index + 1) +
      (*stray < colour_count ? ": the block has an empty cell under it"
                             : ": " + std::to_string(*stray) + " is not a colour from 0 to 25"));
}

}  // namespace

void require_valid(Size size) {
  if (std::min(size.rows, size.columns) < 1 || std::max(size.rows, size.columns) > max_side) {
    throw InvalidBoard("a board has 1 to " + std::to_string(max_side) + " cells a side, not " +
                       to_text(size));
  }
}

Board::Board(Size size, std::span<const Cell> cells) : size_(size) {
  cells_.reserve(cells.size() + slack);
  cells_.assign(cells.begin(), cells.end());
  cells_.resize(cells.size() + slack);
}

Board Board::from_cells(Size size, std::span<const Cell> cells) {
  require_valid(size);
  if (cells.size() != size.area()) {
    throw InvalidBoard(std::to_string(cells.size()) + " cells do not make a board of " +
                       to_text(size));
  }
  Board board(size, cells);
  if (has_non_block(cells)) {
    for (int index = 0; index < size.columns; ++index) require_settled(board.column(index), index);
  }
  return board;
}

Board Board::from_rows(const std::vector<std::string>& rows) {
  text::Draft draft("row");
  for (const std::string& row : rows) draft.add_row({.cells = row}, draft.rows() + 1);
  return draft.to_board();
}

char Board::at(int row, int column_index) const {
  const Cell cell = column(column_index)[rows() - 1 - row];
  return cell == empty_cell ? '.' : static_cast<char>('A' + cell);
}

int Board::block_count() const {
  return static_cast<int>(size_.area() - std::ranges::count(cells(), empty_cell));
}

std::vector<std::string> Board::to_rows() const {
  std::vector<std::string> text(rows(), std::string(columns(), '.'));
  for (int row = 0; row < rows(); ++row) {
    for (int index = 0; index < columns(); ++index) text[row][index] = at(row, index);
  }
  return text;
}

}  // namespace friends4
