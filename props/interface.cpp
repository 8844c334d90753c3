// The library beyond the kernels, against the model.
#include <algorithm>
#include <array>

#include "answers.hpp"
#include "core/src/cells.hpp"
#include "model.hpp"

namespace friends4::props {
namespace {

std::string show(int number) { return std::to_string(number); }
std::string show(const Board& board) { return one_line(board.to_rows()); }
std::string show(Outcome outcome) {
  return show(outcome.removed) + " removed in " + show(outcome.rounds) + " rounds";
}
std::string show(const Played& played) {
  return show(played.outcome) + ", leaving " + show(played.board);
}

template <class Value>
std::optional<Violation> expect_equal(const char* law, const Value& expected, const Value& got) {
  if (expected == got) return std::nullopt;
  return Violation{.law = law, .expected = show(expected), .got = show(got)};
}

std::optional<Violation> check_next_round(const Board& board) {
  model::Rows rows = board.to_rows();
  const int removed = model::play_round(rows);
  const Round round = next_round(board).value_or(Round{{}, board});
  model::Rows holed = board.to_rows();
  for (const Position& place : round.vanishing) holed.at(place.row).at(place.column) = '.';
  const auto order = [](const Position& place) { return std::pair(place.row, place.column); };
  if (holed != model::with_holes(board.to_rows()) ||
      !std::ranges::is_sorted(round.vanishing, {}, order))
    return Violation{.law = "next_round lists the vanishing blocks in reading order",
                     .expected = one_line(model::with_holes(board.to_rows())),
                     .got = one_line(holed)};
  const auto vanished = static_cast<int>(round.vanishing.size());
  return expect_equal("next_round equals the model's round",
                      Played{{removed, 1}, Board::from_rows(rows)},
                      Played{{vanished, 1}, round.after});
}

std::optional<Violation> check_rows_build(const RowsBuild& build, const Board& board, int removed) {
  // Letter by letter, since `to_rows` is among what is checked.
  model::Rows rows(board.rows(), std::string(board.columns(), 0));
  std::string text;
  for (int row = 0; row < board.rows(); ++row) {
    for (int column = 0; column < board.columns(); ++column)
      rows[row][column] = board.at(row, column);
    text += rows[row] + '/';
  }
  std::string printed(text.size(), '/');
  build.to_text(cells_of(board), printed.data(), board.columns() + 1);
  if (printed != text)
    return Violation{.law = "cells turn into their letters", .expected = text, .got = printed};

  const bool full = text.find('.') == std::string::npos;
  std::array<std::vector<Cell>, 2> cells;
  cells.fill(std::vector<Cell>(board.size().area()));
  const std::array letters{
      build.from_rows(rows.data(), board.size(), cells[0].data()),
      build.from_text(text.data(), board.columns() + 1, board.size(), cells[1].data())};
  const auto as_read = [](Cell cell) { return cell < colour_count ? cell : empty_cell; };
  for (const int way : {0, 1}) {
    if (letters[way] != full || !std::ranges::equal(cells[way], board.cells(), {}, as_read))
      return Violation{
          .law = "letters turn into their cells", .expected = text, .got = "other cells"};
  }
  const bool takes_it = full && find_representation("simd").fits(board.size());
  return expect_equal("solution equals play", takes_it ? removed : declined,
                      build.solution(board.rows(), board.columns(), rows));
}

}  // namespace

std::optional<Violation> check_interface(const Board& board) {
  const Played played = play(board);
  const std::vector<Board> read = parse_boards(to_text(board));
  for (std::optional<Violation> broken :
       {expect_equal("printing then parsing gives one board", 1, static_cast<int>(read.size())),
        expect_equal("printing then parsing gives the same board", board, read.front()),
        expect_equal("final_board equals play", played.board, final_board(board)),
        expect_equal("solution equals play", played.outcome.removed,
                     solution(board.rows(), board.columns(), board.to_rows())),

        check_next_round(board)}) {
    if (!broken) continue;
    broken->subject = "the library";
    return broken;
  }
  static const std::vector<RowsBuild> builds = rows_builds();
  for (const RowsBuild& build : builds) {
    std::optional<Violation> broken = check_rows_build(build, board, played.outcome.removed);
    if (!broken) continue;
    broken->subject = "the library@" + std::string(build.instruction_set);
    return broken;
  }
  return std::nullopt;
}

}  // namespace friends4::props
