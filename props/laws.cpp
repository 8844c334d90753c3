#include "laws.hpp"

#include <algorithm>
#include <array>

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

Played play_model(const Board& board) {
  const model::Game game = model::play(board.to_rows());
  return {{game.removed, game.rounds}, Board::from_rows(game.rows)};
}

/// One solver on one board. Each law is judged from the solver's own results, not the model's.
struct Trial {
  const Representation& solver;
  const Board& board;
  const Played& played;
  int stepped_rounds;
};

std::optional<Violation> rounds_never_add_blocks_and_reach_the_final_board(const Trial& trial) {
  Played so_far{.outcome = {}, .board = trial.board};
  for (bool ended = false; !ended;) {
    const bool single =
        so_far.outcome.rounds < std::min(trial.stepped_rounds, trial.played.outcome.rounds);
    Played step = play(so_far.board, trial.solver, single ? 1 : all_rounds);
    if (step.board.block_count() > so_far.board.block_count()) {
      return Violation{.law = "the block count never increases",
                       .expected = "at most " + show(so_far.board.block_count()),
                       .got = show(step.board.block_count()) + " after round " +
                              show(so_far.outcome.rounds + 1)};
    }
    ended = !single || step.outcome.rounds == 0;
    so_far = {{so_far.outcome.removed + step.outcome.removed,
               so_far.outcome.rounds + step.outcome.rounds},
              std::move(step.board)};
  }
  return expect_equal("single rounds reach the final board", trial.played, so_far);
}

std::optional<Violation> the_result_is_a_fixed_point(const Trial& trial) {
  constexpr const char* law = "the result is a fixed point";
  const Board& result = trial.played.board;
  model::Rows rows = result.to_rows();
  if (model::play_round(rows) != 0)
    return Violation{.law = law, .expected = "no square", .got = show(result)};
  return expect_equal(law, Played{.outcome = {}, .board = result}, play(result, trial.solver));
}

std::optional<Violation> no_block_is_lost(const Trial& trial) {
  return expect_equal("removed plus remaining is what there was", trial.board.block_count(),
                      trial.played.outcome.removed + trial.played.board.block_count());
}

std::optional<Violation> survivors_keep_their_order(const Trial& trial) {
  for (int index = 0; index < trial.board.columns(); ++index) {
    std::span<const Cell> unmatched = trial.board.column(index);
    for (const Cell survivor : trial.played.board.column(index)) {
      if (survivor == empty_cell) break;
      const auto match = std::ranges::find(unmatched, survivor);
      if (match == unmatched.end()) {
        return Violation{.law = "each column's survivors keep their order",
                         .expected = "a part of column " + show(index + 1),
                         .got = show(trial.played.board)};
      }
      unmatched = {match + 1, unmatched.end()};
    }
  }
  return std::nullopt;
}

Board mirrored(const Board& board) {
  std::vector<Cell> cells;
  for (int index = board.columns() - 1; index >= 0; --index) {
    cells.insert(cells.end(), board.column(index).begin(), board.column(index).end());
  }
  return Board::from_cells(board.size(), cells);
}

std::optional<Violation> mirroring_changes_no_count(const Trial& trial) {
  return expect_equal("mirroring changes no count", trial.played.outcome,
                      solve(mirrored(trial.board), trial.solver));
}

std::optional<Violation> renaming_changes_no_count(const Trial& trial) {
  // 7 has no factor in common with 26, so no two colours merge. The shift varies with the board.
  const int shift = trial.played.outcome.removed + trial.board.rows();
  std::vector<Cell> cells(trial.board.cells().begin(), trial.board.cells().end());
  for (Cell& cell : cells) {
    if (cell != empty_cell) cell = static_cast<Cell>((cell * 7 + shift) % colour_count);
  }
  return expect_equal("renaming the colours changes no count", trial.played.outcome,
                      solve(Board::from_cells(trial.board.size(), cells), trial.solver));
}

// The two boards are the left and right parts of the one on trial.
std::optional<Violation> separate_boards_add_up(const Trial& trial) {
  const int rows = trial.board.rows();
  const int columns = std::min(trial.board.columns(), trial.solver.max_size.columns - 1);
  if (columns < 2) return std::nullopt;
  const auto cells = trial.board.cells().first(Size{rows, columns}.area());
  const Size left{rows, columns / 2};
  const Outcome first = solve(Board::from_cells(left, cells.first(left.area())), trial.solver);
  const Outcome second = solve(
      Board::from_cells({rows, columns - left.columns}, cells.subspan(left.area())), trial.solver);
  std::vector<Cell> both(cells.begin(), cells.end());
  both.insert(both.begin() + static_cast<std::ptrdiff_t>(left.area()), rows, empty_cell);
  return expect_equal(
      "two boards with an empty column between them add up",
      Outcome{first.removed + second.removed, std::max(first.rounds, second.rounds)},
      solve(Board::from_cells({rows, columns + 1}, both), trial.solver));
}

using Law = std::optional<Violation> (*)(const Trial&);
constexpr std::array<Law, 7> laws{rounds_never_add_blocks_and_reach_the_final_board,
                                  the_result_is_a_fixed_point,
                                  no_block_is_lost,
                                  survivors_keep_their_order,
                                  mirroring_changes_no_count,
                                  renaming_changes_no_count,
                                  separate_boards_add_up};

std::optional<Violation> check_solver(const Representation& solver, const Board& board,
                                      const Played& right, std::span<const Law> chosen,
                                      int stepped_rounds) {
  try {
    const Played played = play(board, solver);
    for (const Law law : chosen) {
      if (std::optional<Violation> broken = law({solver, board, played, stepped_rounds}))
        return broken;
    }
    return expect_equal("the answer equals the model's", right, played);
  } catch (const std::exception& error) {
    return Violation{
        .law = "the result is a valid board", .expected = "no exception", .got = error.what()};
  }
}

std::optional<Violation> check_each(std::span<const Representation> solvers, const Board& board,
                                    std::span<const Law> chosen, int stepped_rounds) {
  const Played right = play_model(board);
  for (const Representation& solver : solvers) {
    if (!solver.fits(board.size())) continue;
    if (std::optional<Violation> broken =
            check_solver(solver, board, right, chosen, stepped_rounds)) {
      broken->subject = solver.name;
      return broken;
    }
  }
  return std::nullopt;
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

std::vector<Representation> select(std::span<const Representation> solvers,
                                   const std::vector<std::string>& names) {
  for (const std::string& name : names) find_representation(name);
  std::vector<Representation> chosen;
  for (const Representation& solver : solvers) {
    const auto is_it = [&](const std::string& name) {
      return (solver.name + '@').starts_with(name + '@');
    };
    if (names.empty() || std::ranges::any_of(names, is_it)) chosen.push_back(solver);
  }
  return chosen;
}

std::optional<Violation> check_answers(std::span<const Representation> solvers,
                                       const Board& board) {
  return check_each(solvers, board, {}, 0);
}

std::optional<Violation> check_laws(std::span<const Representation> solvers, const Board& board,
                                    int stepped_rounds) {
  return check_each(solvers, board, laws, stepped_rounds);
}

std::optional<Violation> check_interface(const Board& board) {
  const Played played = play(board);
  const std::vector<Board> read = parse_boards(to_text(board));
  for (std::optional<Violation> broken :
       {expect_equal("printing then parsing gives one board", 1, static_cast<int>(read.size())),
        expect_equal("printing then parsing gives the same board", board, read.front()),
        expect_equal("final_board equals play", played.board, final_board(board)),
        expect_equal("solution equals play", played.outcome.removed,
                     solution(board.rows(), board.columns(), board.to_rows())),
        expect_equal("solve_batch equals play", played.outcome, solve_batch(read).front()),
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

std::string one_line(const std::vector<std::string>& rows) {
  std::string line;
  for (const std::string& row : rows) line += (line.empty() ? "" : "/") + row;
  return line;
}

}  // namespace friends4::props
