#pragma once

#include <friends4/board.hpp>

#include <functional>
#include <string>
#include <string_view>

namespace friends4::cli {

/// Hands `write` a drawing of each round, with the vanishing blocks in brackets, then the result.
void draw_rounds(const Board& board, bool in_colour,
                 const std::function<void(std::string_view)>& write);

/// Returns a line for each row, indented by two spaces.
std::string draw_board(const Board& board);

/// Returns the rows in quotes with commas between, as in a list in most languages.
std::string quoted_rows(const Board& board);

}  // namespace friends4::cli
