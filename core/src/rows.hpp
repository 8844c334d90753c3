// Why rows of letters are not a board. Each function throws InvalidBoard at the first fault.
#pragma once

#include <friends4/board.hpp>

#include <functional>
#include <optional>
#include <string_view>

namespace friends4 {

constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_empty_mark(char c) { return c == '.' || c == '#'; }
constexpr bool is_continuation(char c) { return (static_cast<unsigned char>(c) & 0xC0) == 0x80; }

/// What an error calls a row, or a cell of it. Both count from 0.
using PlaceNames = std::function<std::string(std::size_t row, std::optional<std::size_t> cell)>;

/// Its characters, its length, and that there may be a row of this `index`.
void require_row(std::string_view cells, std::size_t index, const PlaceNames& place);
void require_board(std::span<const std::string> rows, const PlaceNames& place);

/// `Board::from_rows`, with other names for the places.
Board board_of(const std::vector<std::string>& rows, const PlaceNames& place);

}  // namespace friends4
