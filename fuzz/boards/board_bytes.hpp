// How a target reads any bytes as a valid board. Stored corpora and reproducers are in this format,
// so what a given input means never changes. The short form, for up to 1200 cells, is:
//
//   byte 0     style: 0 to 5 cells, 6 random, 7 deep (the low three bits); the rest picks a solver
//   bytes 1-2  rows and columns, less one, modulo 140
//   byte 3     colours, less one, modulo 26
//   byte 4     the first letter, modulo 26
//   the rest   cells style: column after column from the floor up, repeated as needed, where 0xFF
//              leaves the rest of a column empty. Otherwise: a seed, then changes of three bytes
//              (a cell's number, low byte first, and a colour)
//
// The long form starts with the eight bytes of `long_magic`, and goes on:
//
//   byte 0     the solver
//   bytes 1-4  rows and columns, less one, modulo 4096, low byte first; at most `most_cells`
//   the rest   the cells, as in the cells style with 26 colours
//
// Missing bytes count as 0.
#pragma once

#include <friends4/board.hpp>

#include <string>
#include <string_view>

namespace friends4::fuzz {

inline constexpr std::string_view long_magic = "\364board2\n";  // The first byte is 0xF4.

inline constexpr int most_cells = 1 << 14;
inline constexpr std::size_t longest_input = most_cells + 16;  // With room for either header.

Board decode_board(std::string_view bytes);
std::size_t decode_solver(std::string_view bytes);  ///< This number picks the build to test.

/// These write the long form.
std::string encode_board(const Board& board, std::size_t solver);
std::string encode_cells(Size size, std::span<const Cell> cells, std::size_t solver);

}  // namespace friends4::fuzz
