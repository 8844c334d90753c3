#include <friends4/board.hpp>

#include <algorithm>

#include "rows.hpp"

namespace friends4 {
namespace {

// Whether any cell is not a block. Without an early exit, so that the compiler vectorises it.
bool has_non_block(std::span<const Cell> cells) {
  Cell highest = 0;
  for (const Cell cell : cells) highest = std::max(highest, cell);
  return highest >= colour_count;
}

void require_column(std::span<const Cell> column, int index) {
  const auto top = std::ranges::find_if(column, [](Cell cell) { return cell >= colour_count; });
  const auto stray = std::find_if(top, column.end(), [](Cell cell) { return cell != empty_cell; });
  if (stray == column.end()) return;
  throw InvalidBoard(
      "row " + std::to_string(column.end() - stray) + ", column " + std::to_string(index + 1) +
      (*stray < colour_count ? ": the block has an empty cell under it"
                             : ": " + std::to_string(*stray) + " is not a colour from 0 to 25"));
}

}  // namespace

std::string to_text(Size size) {
  return std::to_string(size.rows) + "x" + std::to_string(size.columns);
}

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
    for (int index = 0; index < size.columns; ++index) require_column(board.column(index), index);
  }
  return board;
}

Board Board::from_rows(const std::vector<std::string>& rows) {
  const PlaceNames place = [](std::size_t row, std::optional<std::size_t> cell) {
    return "row " + std::to_string(row + 1) + (cell ? ", column " + std::to_string(*cell + 1) : "");
  };
  for (std::size_t index = 0; index < rows.size(); ++index) require_row(rows[index], index, place);
  const Size size = require_rectangle(rows, place);
  require_settled(rows, place);

  std::vector<Cell> cells(size.area());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t column = 0; column < rows[row].size(); ++column) {
      const char c = rows[row][column];
      cells[(column + 1) * rows.size() - 1 - row] =
          is_empty_mark(c) ? empty_cell : static_cast<Cell>(c - 'A');
    }
  }
  return {size, cells};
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
