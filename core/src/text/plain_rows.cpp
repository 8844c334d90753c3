#include "source.hpp"

#include <array>
#include <bit>
#include <cstring>

#include "characters.hpp"

namespace friends4::text {
namespace {

constexpr std::size_t tile = 8;
using Tile = std::array<std::uint64_t, tile>;

// Swaps blocks of 4, then 2, then 1 bytes across the diagonal.
template <std::size_t Block = tile / 2, std::uint64_t Mask = 0x00000000FFFFFFFF>
void transpose(Tile& rows) {
  for (std::size_t row = 0; row < tile; ++row) {
    if ((row & Block) != 0) continue;
    const std::uint64_t moved = ((rows[row] >> (8 * Block)) ^ rows[row + Block]) & Mask;
    rows[row + Block] ^= moved;
    rows[row] ^= moved << (8 * Block);
  }
  if constexpr (Block > 1) transpose<Block / 2, Mask ^ (Mask << (4 * Block))>(rows);
}

// From rows of text, top first, to columns, floor first. The last tiles overlap their neighbours.
void turn_into_columns(const char* text, std::size_t stride, Size size, Cell* cells) {
  const std::size_t rows = size.rows;
  const std::size_t columns = size.columns;
  const char* const floor = text + (rows - 1) * stride;
  if (rows < tile || columns < tile || std::endian::native != std::endian::little) {
    for (std::size_t column = 0; column < columns; ++column) {
      for (std::size_t row = 0; row < rows; ++row) *cells++ = (floor - row * stride)[column];
    }
    return;
  }
  for (std::size_t next_column = 0; next_column < columns; next_column += tile) {
    const std::size_t column = std::min(next_column, columns - tile);
    for (std::size_t next_row = 0; next_row < rows; next_row += tile) {
      const std::size_t row = std::min(next_row, rows - tile);
      Tile words;
      for (std::size_t i = 0; i < tile; ++i)
        std::memcpy(&words[i], floor - (row + i) * stride + column, tile);
      transpose(words);
      for (std::size_t i = 0; i < tile; ++i)
        std::memcpy(cells + (column + i) * rows + row, &words[i], tile);
    }
  }
}

bool turn_letters_into_colours(std::span<Cell> cells) {
  Cell highest = 0;
  for (Cell& cell : cells) {
    cell = static_cast<Cell>(cell - 'A');
    highest = std::max(highest, cell);
  }
  return highest < colour_count;
}

}  // namespace

std::optional<Board> read_plain_rows(Source& source, std::vector<Cell>& scratch) {
  const std::size_t width = source.line().size();
  if (width == 0 || width > max_side) return std::nullopt;
  const bool crlf = source.ahead(width + 2).substr(width).starts_with("\r\n");
  const std::size_t stride = width + (crlf ? 2 : 1);

  int rows = 0;
  std::size_t length = 0;
  std::string_view text;
  for (;; ++rows, length += stride) {
    if (text.size() < length + stride) text = source.ahead(length + stride);
    if (text.size() == length || text[length] == '\n' || text[length] == '\r') break;
    if (rows == max_side || text.size() < length + stride || !is_upper(text[length]) ||
        text[length + stride - 1] != '\n' || text[length + width] != (crlf ? '\r' : '\n')) {
      return std::nullopt;
    }
  }
  if (rows < 2) return std::nullopt;

  const Size size{rows, static_cast<int>(width)};
  scratch.resize(size.area());
  turn_into_columns(text.data(), stride, size, scratch.data());
  if (!turn_letters_into_colours(scratch)) return std::nullopt;
  source.skip_lines(rows, length);
  return Board::from_cells(size, scratch);
}

}  // namespace friends4::text
