#include "drawing.hpp"

#include <friends4/solve.hpp>

#include <fmt/ranges.h>

#include <array>

namespace friends4::cli {
namespace {

std::string draw_cell(char cell, bool vanishing, bool in_colour) {
  std::string text = fmt::format(fmt::runtime(vanishing ? "[{}]" : " {} "), cell);
  if (!in_colour || cell == '.') return text;
  // Of the 256 terminal colours, these suit light and dark backgrounds. "1;7" is bold, inverted.
  constexpr std::array shades{160, 33, 34, 172, 129, 37, 205, 100, 63, 130, 71, 168, 31};
  return fmt::format("\x1B[{}38;5;{}m{}\x1B[0m", vanishing ? "1;7;" : "",
                     shades[(cell - 'A') % shades.size()], text);
}

// Draws the board with brackets round the `vanishing` blocks, which must be in reading order.
std::string draw_grid(const Board& board, std::span<const Position> vanishing, bool in_colour) {
  std::string text;
  for (int row = 0; row < board.rows(); ++row) {
    for (int column = 0; column < board.columns(); ++column) {
      const bool vanishes = !vanishing.empty() && vanishing.front() == Position{row, column};
      if (vanishes) vanishing = vanishing.subspan(1);
      text += draw_cell(board.at(row, column), vanishes, in_colour);
    }
    if (text.ends_with(' ')) text.pop_back();
    text += '\n';
  }
  return text;
}

}  // namespace

void draw_rounds(const Board& board, bool in_colour,
                 const std::function<void(std::string_view)>& write) {
  Board current = board;
  Outcome total;
  while (std::optional<Round> round = next_round(current)) {
    total.removed += static_cast<int>(round->vanishing.size());
    ++total.rounds;
    write(fmt::format("Round {}: {} blocks vanish\n{}\n", total.rounds, round->vanishing.size(),
                      draw_grid(current, round->vanishing, in_colour)));
    current = std::move(round->after);
  }
  write(fmt::format("Final board: {} removed in {} round{}\n{}", total.removed, total.rounds,
                    total.rounds == 1 ? "" : "s", draw_grid(current, {}, in_colour)));
}

std::string draw_board(const Board& board) {
  return fmt::format("  {}\n", fmt::join(board.to_rows(), "\n  "));
}

std::string quoted_rows(const Board& board) {
  return fmt::format(R"("{}")", fmt::join(board.to_rows(), R"(", ")"));
}

}  // namespace friends4::cli
