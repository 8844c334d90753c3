#include "rows.hpp"

#include <algorithm>
#include <map>

namespace friends4 {
namespace {

// Quotes a UTF-8 character for a message. A control or broken one is in hex, so it prints safely.
std::string describe_first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const std::size_t length = lead < 0x80 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  const std::string_view character = text.substr(0, length);
  // 0xC2 is left out because it also leads the C1 control characters.
  const bool printable = (lead >= ' ' && lead < 0x7F) || (lead > 0xC2 && lead < 0xF5);
  if (printable && character.size() == length &&
      std::ranges::all_of(character.substr(1), is_continuation)) {
    return "'" + std::string(character) + "'";
  }
  constexpr std::string_view hex = "0123456789ABCDEF";
  return std::string("byte 0x") + hex[lead / 16] + hex[lead % 16];
}

// Throws unless all rows are equally wide. It blames the first whose width is not the commonest.
void require_rectangle(std::span<const std::string> rows, const PlaceNames& place) {
  if (rows.empty()) throw InvalidBoard("no board found: there are no rows");
  std::map<std::size_t, int> rows_of_width;
  std::size_t commonest = rows.front().size();
  for (const std::string& row : rows) {
    if (++rows_of_width[row.size()] > rows_of_width[commonest]) commonest = row.size();
  }
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const std::size_t width = rows[index].size();
    if (width == commonest) continue;
    throw InvalidBoard(place(index, {}) + " has " + std::to_string(width) +
                       (width == 1 ? " cell" : " cells") + " where the others have " +
                       std::to_string(commonest));
  }
}

void require_no_floating_block(std::span<const std::string> rows, const PlaceNames& place) {
  for (std::size_t row = 0; row + 1 < rows.size(); ++row) {
    for (std::size_t cell = 0; cell < rows[row].size(); ++cell) {
      if (is_empty_mark(rows[row][cell]) || !is_empty_mark(rows[row + 1][cell])) continue;
      throw InvalidBoard("the block at " + place(row, cell) +
                         " has an empty cell under it; blocks rest on the floor or on a block");
    }
  }
}

}  // namespace

void require_row(std::string_view cells, std::size_t index, const PlaceNames& place) {
  const auto limit = [] { return "; a board has at most " + std::to_string(max_side) + " a side"; };
  if (index == max_side) throw InvalidBoard(place(index, {}) + " is one row too many" + limit());
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    if (is_upper(cells[cell]) || is_empty_mark(cells[cell])) continue;
    throw InvalidBoard(describe_first_character(cells.substr(cell)) + " at " + place(index, cell) +
                       " is not a cell; use A to Z for blocks and '.' for none");
  }
  if (cells.size() > max_side)
    throw InvalidBoard(place(index, {}) + " has too many cells" + limit());
  if (cells.empty()) throw InvalidBoard(place(index, {}) + " has a row with no cells");
}

void require_board(std::span<const std::string> rows, const PlaceNames& place) {
  for (std::size_t index = 0; index < rows.size(); ++index) require_row(rows[index], index, place);
  require_rectangle(rows, place);
  require_no_floating_block(rows, place);
}

}  // namespace friends4
