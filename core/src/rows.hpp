// Checks that rows of letters make a board. Each function throws InvalidBoard at the first fault.
#pragma once

#include <friends4/board.hpp>

#include <functional>
#include <optional>
#include <string_view>

namespace friends4 {

constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_empty_mark(char c) { return c == '.' || c == '#'; }
constexpr bool is_continuation(char c) { return (static_cast<unsigned char>(c) & 0xC0) == 0x80; }

/// Names a row, or a cell of it, for an error message. Both indices count from 0.
using PlaceNames = std::function<std::string(std::size_t row, std::optional<std::size_t> cell)>;

/// Checks a row's characters and length, and that `index` is within the limit on rows.
void require_row(std::string_view cells, std::size_t index, const PlaceNames& place);
void require_board(std::span<const std::string> rows, const PlaceNames& place);

/// Like `Board::from_rows`, but its error messages get their positions from `place`.
Board board_of(const std::vector<std::string>& rows, const PlaceNames& place);

}  // namespace friends4
