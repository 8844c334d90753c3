// Checks the library beyond the kernels against the model.
#include <algorithm>

#include "answers.hpp"
#include "core/src/cells.hpp"
#include "model.hpp"

namespace friends4::props {
namespace {

bool next_round_is_right(const Board& board) {
  const Round round = next_round(board).value_or(Round{{}, board});
  model::Rows holed = board.to_rows();
  for (const Position& place : round.vanishing) holed.at(place.row).at(place.column) = '.';
  const auto order = [](const Position& place) { return std::pair(place.row, place.column); };
  const model::Game right = model::play(board.to_rows(), 1);
  return holed == model::with_holes(board.to_rows()) &&
         std::ssize(round.vanishing) == right.removed &&
         std::ranges::is_sorted(round.vanishing, {}, order) && round.after.to_rows() == right.rows;
}

// Returns the law that the build breaks, or null.
const char* check_rows_build(const RowsBuild& build, const Board& board, int removed) {
  const model::Rows rows = plain_rows(board);
  const std::string text = one_line(rows) + '/';
  const std::size_t stride = board.columns() + 1;
  std::string printed(text.size(), '/');
  build.to_text(cells_of(board), printed.data(), stride);
  if (printed != text) return "cells turn into their letters";

  const bool full = text.find('.') == std::string::npos;
  const auto as_read = [](Cell cell) { return cell < colour_count ? cell : empty_cell; };
  for (const bool from_rows : {true, false}) {
    std::vector<Cell> cells(board.size().area());
    const bool letters = from_rows
                             ? build.from_rows(rows.data(), board.size(), cells.data())
                             : build.from_text(text.data(), stride, board.size(), cells.data());
    if (letters != full || !std::ranges::equal(cells, board.cells(), {}, as_read))
      return "letters turn into their cells";
  }
  const int expected = full && find_representation("simd").fits(board.size()) ? removed : declined;
  return build.solution(board.rows(), board.columns(), rows) == expected ? nullptr
                                                                         : "solution equals play";
}

// `solution` takes its number of planes from the highest letter. This returns a board of the same
// size whose highest letter is at or just past a power of two, which few boards have.
Board with_letters_at_an_edge(const Board& board) {
  constexpr const char* counts[]{"2", "3", "4", "5", "8", "9", "17"};
  const unsigned seed = seed_of(board);
  return Workload(std::string("random-") + counts[seed % std::size(counts)])
      .board(board.size(), seed);
}

}  // namespace

std::optional<Violation> check_interface(const Board& board) {
  const auto broken = [](const char* law, const std::string& build = "") {
    return Violation{law, "the library" + build, "that it holds", "another result"};
  };
  const Played played = play(board);
  const int removed = played.outcome.removed;
  if (parse_boards(to_text(board)) != std::vector{board})
    return broken("printing then parsing gives the same board");
  if (final_board(board) != played.board) return broken("final_board equals play");
  if (solution(board.rows(), board.columns(), board.to_rows()) != removed)
    return broken("solution equals play");
  if (!next_round_is_right(board)) return broken("next_round equals the model's round");
  if (const char* law = broken_refusal(board)) return broken(law);
  static const std::vector<RowsBuild> builds = rows_builds();
  for (const RowsBuild& build : builds) {
    if (const char* law = check_rows_build(build, board, removed))
      return broken(law, "@" + std::string(build.instruction_set));
  }
  if (!find_representation("simd").fits(board.size())) return std::nullopt;
  const model::Rows other = plain_rows(with_letters_at_an_edge(board));
  const int right = model::play(other).removed;
  for (const RowsBuild& build : builds) {
    if (const int got = build.solution(board.rows(), board.columns(), other); got != right)
      return Violation{"solution equals the model",
                       "the library@" + std::string(build.instruction_set), std::to_string(right),
                       std::to_string(got),
                       "That is on another board of this size: " + one_line(other) + '\n'};
  }
  return std::nullopt;
}

}  // namespace friends4::props
