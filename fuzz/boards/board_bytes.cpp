#include "board_bytes.hpp"

#include <friends4/workload.hpp>

#include <algorithm>

namespace friends4::fuzz {
namespace {

constexpr std::size_t header_length = 5;
constexpr int style_count = 8;
constexpr int random_style = 6;
constexpr int deep_style = 7;
constexpr int longest_side = 140;  // This is more than two 64-bit words.
constexpr int most_short_form_cells = 1200;

int byte_at(std::string_view bytes, std::size_t index) {
  return index < bytes.size() ? static_cast<unsigned char>(bytes[index]) : 0;
}

int uint16_at(std::string_view bytes, std::size_t index) {
  return byte_at(bytes, index) + 256 * byte_at(bytes, index + 1);
}

// Fills each column from the floor up, repeating the bytes as needed. `empty_cell` ends a column.
Board from_cell_bytes(Size size, std::string_view bytes, auto colour_of_byte) {
  std::vector<Cell> cells(size.area());
  std::size_t next_byte = 0;
  for (auto cell = cells.begin(); cell != cells.end();) {
    bool is_empty = false;
    for (int row = 0; row < size.rows; ++row) {
      const int byte = byte_at(bytes, next_byte);
      if (++next_byte >= bytes.size()) next_byte = 0;
      is_empty |= byte == empty_cell;
      *cell++ = is_empty ? empty_cell : colour_of_byte(byte);
    }
  }
  return Board::from_cells(size, cells);
}

Board decode_long_form(std::string_view bytes) {
  const int rows = uint16_at(bytes, 1) % max_side + 1;
  const int columns = uint16_at(bytes, 3) % max_side + 1;
  return from_cell_bytes({rows, std::min(columns, most_cells / rows)},
                         bytes.substr(std::min(header_length, bytes.size())),
                         [](int byte) { return static_cast<Cell>(byte % colour_count); });
}

}  // namespace

Board decode_board(std::string_view bytes) {
  if (bytes.starts_with(long_magic)) return decode_long_form(bytes.substr(long_magic.size()));
  const int style = byte_at(bytes, 0) % style_count;
  const int rows = byte_at(bytes, 1) % longest_side + 1;
  const int columns = byte_at(bytes, 2) % longest_side + 1;
  const int colours = byte_at(bytes, 3) % colour_count + 1;
  const int first_letter = byte_at(bytes, 4);
  const std::string_view rest = bytes.substr(std::min(header_length, bytes.size()));
  const Size size{rows, std::min(columns, most_short_form_cells / rows)};
  const auto colour = [&](int byte) {
    return static_cast<Cell>((first_letter + byte % colours) % colour_count);
  };
  if (style < random_style) return from_cell_bytes(size, rest, colour);

  // The other styles generate a board, such as random-3 or random-DEF, and then change some cells.
  std::string letters;
  for (int index = 0; index < colours; ++index) letters += static_cast<char>('A' + colour(index));
  const std::string random = "random-" + (letters[0] == 'A' ? std::to_string(colours) : letters);
  const Workload workload(style == deep_style ? "deep" : random);
  std::vector<Cell> cells(size.area());
  std::ranges::copy(workload.board(size, /*seed=*/byte_at(rest, 0)).cells(), cells.begin());
  for (std::size_t at = 1; at + 2 < rest.size(); at += 3)
    cells[uint16_at(rest, at) % cells.size()] =
        static_cast<Cell>(byte_at(rest, at + 2) % colour_count);
  return Board::from_cells(size, cells);
}

std::size_t decode_solver(std::string_view bytes) {
  return bytes.starts_with(long_magic) ? byte_at(bytes, long_magic.size())
                                       : byte_at(bytes, 0) / style_count;
}

std::string encode_board(const Board& board, std::size_t solver) {
  return encode_cells(board.size(), board.cells(), solver);
}

std::string encode_cells(Size size, std::span<const Cell> cells, std::size_t solver) {
  std::string bytes = std::string(long_magic) + static_cast<char>(solver);
  for (const int side : {size.rows - 1, size.columns - 1})
    bytes += {static_cast<char>(side % 256), static_cast<char>(side / 256)};
  bytes.append(cells.begin(), cells.end());
  return bytes;
}

}  // namespace friends4::fuzz
