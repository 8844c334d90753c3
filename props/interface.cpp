#include <algorithm>

#include "answers.hpp"
#include "core/src/cells.hpp"
#include "model.hpp"

namespace friends4::props {
namespace {

bool next_round_is_right(const Board& board) {
  const Round round = next_round(board).value_or(Round{.vanishing = {}, .after = board});
  model::Rows with_holes = board.to_rows();
  for (const Position& place : round.vanishing) with_holes.at(place.row).at(place.column) = '.';
  const auto row_major = [](const Position& place) { return std::pair(place.row, place.column); };
  const model::Game right = model::play(board.to_rows(), /*max_rounds=*/1);
  return with_holes == model::without_squares(board.to_rows()) &&
         std::ssize(round.vanishing) == right.removed &&
         std::ranges::is_sorted(round.vanishing, {}, row_major) &&
         round.after.to_rows() == right.rows;
}

// Checks one build's conversions between cells and letters, and its fast path for `solution`,
// which should return `removed`. Returns null if all are right.
const char* law_broken_by_build(const RowsBuild& build, const Board& board, int removed) {
  const model::Rows rows = plain_rows(board);
  const std::string text = one_line(rows) + '/';
  const std::size_t stride = board.columns() + 1;
  std::string printed(text.size(), '/');
  build.to_text(cells_of(board), printed.data(), stride);
  if (printed != text) return "cells turn into their letters";

  const bool is_filled = text.find('.') == std::string::npos;
  const auto invalid_as_empty = [](Cell cell) { return cell < colour_count ? cell : empty_cell; };
  for (const bool from_rows : {true, false}) {
    std::vector<Cell> cells(board.size().area());
    const bool all_letters = from_rows
                                 ? build.from_rows(rows.data(), board.size(), cells.data())
                                 : build.from_text(text.data(), stride, board.size(), cells.data());
    if (all_letters != is_filled || !std::ranges::equal(cells, board.cells(), {}, invalid_as_empty))
      return "letters turn into their cells";
  }
  const bool has_fast_path = is_filled && find_representation("simd").fits(board.size());
  const int got = build.solution(board.rows(), board.columns(), rows);
  return got == (has_fast_path ? removed : declined) ? nullptr : "solution equals play";
}

// Checks the fast path of `solution` where it needs one more bit plane, which it decides from the
// highest letter. It plays a random board of this size, with 2^k or 2^k + 1 letters.
std::optional<Violation> check_plane_boundaries(const Board& board,
                                                std::span<const RowsBuild> builds) {
  if (!find_representation("simd").fits(board.size())) return std::nullopt;
  constexpr const char* letter_counts[]{"2", "3", "4", "5", "8", "9", "17"};
  const unsigned seed = seed_from_board(board);
  const Workload workload(std::string("random-") + letter_counts[seed % std::size(letter_counts)]);
  const model::Rows rows = plain_rows(workload.board(board.size(), seed));
  const int right = model::play(rows).removed;
  for (const RowsBuild& build : builds) {
    if (const int got = build.solution(board.rows(), board.columns(), rows); got != right)
      return Violation{"solution equals the model",
                       "the library@" + std::string(build.instruction_set), std::to_string(right),
                       std::to_string(got),
                       "That is on another board of this size: " + one_line(rows) + '\n'};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Violation> check_interface(const Board& board) {
  const auto violation = [](const char* law, const std::string& build = "") {
    return Violation{law, "the library" + build, "that it holds", "another result"};
  };
  const Played played = play(board);
  const int removed = played.outcome.removed;
  if (parse_boards(to_text(board)) != std::vector{board})
    return violation("printing then parsing gives the same board");
  if (final_board(board) != played.board) return violation("final_board equals play");
  if (solution(board.rows(), board.columns(), board.to_rows()) != removed)
    return violation("solution equals play");
  if (!next_round_is_right(board)) return violation("next_round equals the model's round");
  if (const char* law = broken_refusal_law(board)) return violation(law);
  static const std::vector<RowsBuild> builds = rows_builds();
  for (const RowsBuild& build : builds) {
    if (const char* law = law_broken_by_build(build, board, removed))
      return violation(law, "@" + std::string(build.instruction_set));
  }
  return check_plane_boundaries(board, builds);
}

}  // namespace friends4::props
