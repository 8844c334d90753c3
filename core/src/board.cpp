#include <friends4/board.hpp>

#include <algorithm>

#include "cells.hpp"
#include "characters.hpp"

namespace friends4 {
namespace {

// Whether any cell is not a block. There is no early exit, so that the compiler vectorises it.
bool has_non_block(std::span<const Cell> cells) {
  Cell highest = 0;
  for (const Cell cell : cells) highest = std::max(highest, cell);
  return highest >= colour_count;
}

// Throws unless the column is blocks from the floor up, and then only empty cells.
void require_column(std::span<const Cell> column, int index) {
  const auto top = std::ranges::find_if(column, [](Cell cell) { return cell >= colour_count; });
  const auto bad = std::find_if(top, column.end(), [](Cell cell) { return cell != empty_cell; });
  if (bad == column.end()) return;
  throw InvalidBoard(
      "row " + std::to_string(column.end() - bad) + ", column " + std::to_string(index + 1) +
      (*bad < colour_count ? ": the block has an empty cell under it"
                           : ": " + std::to_string(*bad) + " is not a colour from 0 to 25"));
}

}  // namespace

std::string to_text(Size size) {
  return std::to_string(size.rows) + "x" + std::to_string(size.columns);
}

Size parse_size(std::string_view text) {
  const std::optional<Size> size = text::to_size(text);
  if (!size)
    throw InvalidBoard("'" + std::string(text) +
                       "' is not a size; write ROWSxCOLUMNS, such as 30x30");
  require_valid(*size);
  return *size;
}

void require_valid(Size size) {
  if (std::min(size.rows, size.columns) < 1 || std::max(size.rows, size.columns) > max_side) {
    throw InvalidBoard("a board has 1 to " + std::to_string(max_side) + " cells a side, not " +
                       to_text(size));
  }
}

Board Board::from_cells(Size size, std::span<const Cell> cells) {
  require_valid(size);
  if (cells.size() != size.area()) {
    throw InvalidBoard(std::to_string(cells.size()) + " cells do not make a board of " +
                       to_text(size));
  }
  Board board;
  std::ranges::copy(cells, BoardWriter::write(board, size));
  if (has_non_block(cells)) {
    for (int index = 0; index < size.columns; ++index) require_column(board.column(index), index);
  }
  return board;
}

Board Board::from_rows(const std::vector<std::string>& rows) {
  return board_of(rows, [](std::size_t row, std::optional<std::size_t> cell) {
    return "row " + std::to_string(row + 1) + (cell ? ", column " + std::to_string(*cell + 1) : "");
  });
}

// Converts rows of letters to a Board, or throws InvalidBoard. The full check, `require_board`, is
// slow, so it runs only if the rows are not a rectangle of capital letters.
Board board_of(const std::vector<std::string>& rows, const PlaceNames& place) {
  const std::size_t width = rows.empty() ? 0 : rows[0].size();
  const auto has_same_width = [width](const std::string& row) { return row.size() == width; };
  const bool has_bad_shape = width == 0 || std::max(rows.size(), width) > max_side ||
                             !std::ranges::all_of(rows, has_same_width);
  if (has_bad_shape) require_board(rows, place);  // This always throws, and names the fault.
  const Size size{static_cast<int>(rows.size()), static_cast<int>(width)};
  Board board = BoardWriter::blank();
  Cell* const cells = BoardWriter::write(board, size);
  const bool has_only_capitals = best_rows_build().from_rows(rows.data(), size, cells);
  if (has_only_capitals) return board;
  require_board(rows, place);  // If this passes, every other character marks an empty cell.
  for (Cell& cell : std::span(cells, size.area())) cell = cell < colour_count ? cell : empty_cell;
  return board;
}

bool Board::operator==(const Board& other) const {
  return size_ == other.size_ && std::ranges::equal(cells(), other.cells());
}

char Board::at(int row, int column_index) const {
  if (row < 0 || row >= rows()) throw std::out_of_range("the board has no such row");
  const Cell cell = column(column_index)[rows() - 1 - row];
  return cell == empty_cell ? '.' : static_cast<char>('A' + cell);
}

int Board::block_count() const {
  return static_cast<int>(size_.area() - std::ranges::count(cells(), empty_cell));
}

std::vector<std::string> Board::to_rows() const {
  const std::string letters = letters_of(*this);  // Each row ends in a newline.
  std::vector<std::string> text(rows());
  for (std::size_t row = 0; row < text.size(); ++row)
    text[row].assign(letters, row * (columns() + 1), columns());
  return text;
}

std::string to_text(const Board& board) {
  // Without a size line, several one-row boards would be read back as one double-spaced board.
  if (board.rows() == 1) return "1 " + std::to_string(board.columns()) + "\n" + letters_of(board);
  return letters_of(board);
}

std::string letters_of(const Board& board) {
  const std::size_t stride = board.columns() + 1;
  std::string letters(board.rows() * stride, '\n');
  best_rows_build().to_text(cells_of(board), letters.data(), stride);
  return letters;
}

}  // namespace friends4
