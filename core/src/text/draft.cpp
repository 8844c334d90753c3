#include "draft.hpp"

#include <friends4/text.hpp>

#include <array>
#include <map>

#include "characters.hpp"

namespace friends4::text {
namespace {

// Control characters and broken UTF-8 go by number, to keep them off the user's terminal.
std::string name_first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const std::size_t length = lead < 0x80 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  const std::string_view character = text.substr(0, length);
  const bool printable = (lead >= ' ' && lead < 0x7F) || (lead > 0xC2 && lead < 0xF5);
  if (printable && character.size() == length && character_count(character) == 1) {
    return "'" + std::string(character) + "'";
  }
  constexpr std::string_view hex = "0123456789ABCDEF";
  return std::string("byte 0x") + hex[lead / 16] + hex[lead % 16];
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
  Row row{std::move(written), line};
  const std::string_view cells = row.cells;
  const auto limit = [] { return "; a board has at most " + std::to_string(max_side) + " a side"; };
  if (rows() == max_side) throw InvalidBoard(name(row) + " is one row too many" + limit());
  const bool any_case = unit_ == "line";
  const std::size_t strange =
      std::ranges::find_if(cells,
                           [&](char c) { return !is_cell(c) || (!any_case && is_lower(c)); }) -
      cells.begin();
  if (strange < cells.size()) {
    throw InvalidBoard(name_first_character(cells.substr(strange)) + " at " + name(row, strange) +
                       " is not a cell; use A to Z for blocks and '.' for none");
  }
  if (cells.size() > max_side) throw InvalidBoard(name(row) + " has too many cells" + limit());
  if (cells.empty()) throw InvalidBoard(name(row) + " has a row with no cells");
  rows_.push_back(std::move(row));
}

Board Draft::to_board(const std::optional<StatedSize>& stated) {
  if (empty()) throw InvalidBoard("no board found: there are no rows");
  fill_spare_cells();
  const Size size = rectangle();
  if (stated) require_stated(size, *stated);
  require_one_case();

  std::vector<Cell> cells(size.area());
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    const std::string& text = rows_[row].cells;
    for (std::size_t column = 0; column < text.size(); ++column) {
      const char c = text[column];
      if (row > 0 && is_empty_mark(c) && !is_empty_mark(rows_[row - 1].cells[column])) {
        throw InvalidBoard("the block at " + name(rows_[row - 1], column) +
                           " has an empty cell under it; blocks rest on the floor or on a block");
      }
      cells[(column + 1) * rows_.size() - 1 - row] =
          is_empty_mark(c) ? empty_cell : static_cast<Cell>(c - (is_lower(c) ? 'a' : 'A'));
    }
  }
  return Board::from_cells(size, cells);
}

std::string Draft::name(const Row& row) const {
  return std::string(unit_) + " " + std::to_string(row.line);
}

std::string Draft::name(const Row& row, std::size_t cell) const {
  if (row.spaced) return name(row) + ", cell " + std::to_string(cell + 1);
  return name(row) + ", column " + std::to_string(row.column + static_cast<long>(cell));
}

void Draft::fill_spare_cells() {
  std::size_t width = 0;
  for (const Row& row : rows_) width = std::max(width, row.cells.size());
  for (Row& row : rows_) {
    if (row.cells.size() + row.spare >= width) row.cells.resize(width, '.');
  }
}

// The odd row out is one whose width is not the commonest, which need not be the first row's.
Size Draft::rectangle() const {
  std::map<std::size_t, int> votes;
  std::size_t width = rows_.front().cells.size();
  for (const Row& row : rows_) {
    if (++votes[row.cells.size()] > votes[width]) width = row.cells.size();
  }
  for (std::size_t index = 0; index < rows_.size(); ++index) {
    const Row& row = rows_[index];
    if (row.cells.size() == width) continue;
    const bool one_line = rows_.front().line == rows_.back().line;
    throw InvalidBoard((one_line ? "row " + std::to_string(index + 1) + " on " : "") + name(row) +
                       " has " + std::to_string(row.cells.size()) +
                       (row.cells.size() == 1 ? " cell" : " cells") + " where the others have " +
                       std::to_string(width));
  }
  return {static_cast<int>(rows()), static_cast<int>(width)};
}

void Draft::require_one_case() const {
  std::array<bool, 128> seen{};
  for (const Row& row : rows_) {
    for (std::size_t cell = 0; cell < row.cells.size(); ++cell) {
      const char c = row.cells[cell];
      seen[c] = true;
      if (!is_letter(c) || !seen[c ^ ('a' - 'A')]) continue;
      const char upper = static_cast<char>(c & ~('a' - 'A'));
      throw InvalidBoard(name(row, cell) + ": both '" + upper + "' and '" +
                         static_cast<char>(upper + ('a' - 'A')) +
                         "' occur, so it is unclear whether they match; use one case");
    }
  }
}

}  // namespace friends4::text
