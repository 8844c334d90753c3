#include "board_bytes.hpp"

#include <friends4/workload.hpp>

#include <algorithm>

namespace friends4::fuzz {
namespace {

constexpr std::size_t header_length = 5;
constexpr int style_count = 8;
constexpr int random_style = 6;
constexpr int deep_style = 7;
constexpr int longest_side = 140;  // Over two words.
constexpr int most_cells = 1200;   // Runs stay quick.

int byte_at(std::string_view bytes, std::size_t index) {
  return index < bytes.size() ? static_cast<unsigned char>(bytes[index]) : 0;
}

}  // namespace

Board decode_board(std::string_view bytes) {
  const int style = byte_at(bytes, 0) % style_count;
  const int rows = byte_at(bytes, 1) % longest_side + 1;
  const Size size{rows, std::min(byte_at(bytes, 2) % longest_side + 1, most_cells / rows)};
  const int colours = byte_at(bytes, 3) % colour_count + 1;
  const auto colour = [&](int byte) {
    return static_cast<Cell>((byte_at(bytes, 4) + byte % colours) % colour_count);
  };
  const std::string_view rest = bytes.substr(std::min(header_length, bytes.size()));

  std::vector<Cell> cells(size.area());
  if (style < random_style) {
    for (std::size_t index = 0; index < cells.size(); ++index) {
      const int byte = byte_at(rest, index % std::max<std::size_t>(rest.size(), 1));
      const bool above_empty = index % rows != 0 && cells[index - 1] == empty_cell;
      cells[index] = byte == empty_cell || above_empty ? empty_cell : colour(byte);
    }
    return Board::from_cells(size, cells);
  }

  std::string letters;
  for (int index = 0; index < colours; ++index) letters += static_cast<char>('A' + colour(index));
  const Workload workload(
      style == deep_style ? "deep"
                          : "random-" + (letters[0] == 'A' ? std::to_string(colours) : letters));
  std::ranges::copy(workload.board(size, byte_at(rest, 0)).cells(), cells.begin());
  for (std::size_t at = 1; at + 2 < rest.size(); at += 3) {
    cells[(byte_at(rest, at) + 256 * byte_at(rest, at + 1)) % cells.size()] =
        static_cast<Cell>(byte_at(rest, at + 2) % colour_count);
  }
  return Board::from_cells(size, cells);
}

std::size_t decode_solver(std::string_view bytes) { return byte_at(bytes, 0) / style_count; }

std::string encode_board(const Board& board, std::string_view like) {
  std::string bytes{static_cast<char>(decode_solver(like) * style_count),
                    static_cast<char>(board.rows() - 1), static_cast<char>(board.columns() - 1),
                    colour_count - 1, 0};
  bytes.append(board.cells().begin(), board.cells().end());
  return bytes;
}

}  // namespace friends4::fuzz
