#include "draft.hpp"

#include <array>

#include "characters.hpp"

namespace friends4::text {
namespace {

std::string capitals(std::string text) {
  for (char& c : text) c = is_lower(c) ? static_cast<char>(c - 'a' + 'A') : c;
  return text;
}

void require_stated(Size size, const StatedSize& stated) {
  if (stated.size == size) return;
  const bool swapped = stated.size == Size{size.columns, size.rows};
  throw InvalidBoard("line " + std::to_string(stated.line) + " says " + to_text(stated.size) +
                     " but the board is " + to_text(size) +
                     (swapped ? "; m and n look swapped (m counts the rows)" : ""));
}

}  // namespace

void Draft::add_row(WrittenRow written, long line) {
  rows_.push_back({std::move(written), line});
  require_row(capitals(rows_.back().cells), rows_.size() - 1, std::bind_front(&Draft::name, this));
}

Board Draft::to_board(const std::optional<StatedSize>& stated) {
  fill_spare_cells();
  std::vector<std::string> rows;
  for (const Row& row : rows_) rows.push_back(capitals(row.cells));
  const Size size = require_rectangle(rows, [&](std::size_t row, auto cell) {
    const bool one_line = rows_.front().line == rows_.back().line;
    return (one_line ? "row " + std::to_string(row + 1) + " on " : "") + name(row, cell);
  });
  if (stated) require_stated(size, *stated);
  require_one_case();
  require_settled(rows, std::bind_front(&Draft::name, this));
  return Board::from_rows(rows);
}

std::string Draft::name(std::size_t index, std::optional<std::size_t> cell) const {
  const Row& row = rows_[index];
  std::string line = "line " + std::to_string(row.line);
  if (!cell) return line;
  if (row.spaced) return line + ", cell " + std::to_string(*cell + 1);
  return line + ", column " + std::to_string(row.column + static_cast<long>(*cell));
}

void Draft::fill_spare_cells() {
  std::size_t width = 0;
  for (const Row& row : rows_) width = std::max(width, row.cells.size());
  for (Row& row : rows_) {
    if (row.cells.size() + row.spare >= width) row.cells.resize(width, '.');
  }
}

void Draft::require_one_case() const {
  std::array<bool, 128> seen{};
  for (const Row& row : rows_) {
    for (std::size_t cell = 0; cell < row.cells.size(); ++cell) {
      const char c = row.cells[cell];
      seen[c] = true;
      if (!is_letter(c) || !seen[c ^ ('a' - 'A')]) continue;
      const char upper = static_cast<char>(c & ~('a' - 'A'));
      throw InvalidBoard(name(&row - rows_.data(), cell) + ": both '" + upper + "' and '" +
                         static_cast<char>(upper + ('a' - 'A')) +
                         "' occur, so it is unclear whether they match; use one case");
    }
  }
}

}  // namespace friends4::text
