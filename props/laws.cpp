#include "laws.hpp"

#include <rapidcheck/Assertions.h>

#include <sstream>

#include "core/support/mapped.hpp"
#include "model.hpp"

namespace friends4 {

// NOLINTNEXTLINE(readability-identifier-naming): RapidCheck chose the name.
void showValue(const Outcome& outcome, std::ostream& out) { out << props::outcome_text(outcome); }

namespace props {
namespace {

struct Trial {
  const Representation& solver;
  const Board& board;
  const Played& played;  ///< The solver's result for the whole game.
  bool is_first_solver;  ///< Lets a costly law run once for each board.
};

void rounds_never_add_blocks(const Trial& trial) {
  Board before = trial.board;
  for (int round = 0; round < std::min(trial.played.outcome.rounds, 4); ++round) {
    Board after = play(before, trial.solver, /*max_rounds=*/1).board;
    RC_ASSERT(after.block_count() <= before.block_count());
    before = std::move(after);
  }
}

void single_rounds_reach_the_final_board(const Trial& trial) {
  // A large board would take seconds, so it gets at most 8 single rounds and then the rest at once.
  const bool is_large = trial.board.size().area() > 1200;
  const int single_rounds = std::min(trial.played.outcome.rounds, is_large ? 8 : all_rounds);
  Played so_far{.outcome = {}, .board = trial.board};
  for (int round = 0; round <= single_rounds; ++round) {
    Played step = play(so_far.board, trial.solver, round < single_rounds ? 1 : all_rounds);
    RC_ASSERT(step.board.block_count() <= so_far.board.block_count());
    so_far.outcome.removed += step.outcome.removed;
    so_far.outcome.rounds += step.outcome.rounds;
    so_far.board = std::move(step.board);
  }
  RC_ASSERT(so_far.outcome == trial.played.outcome);
  RC_ASSERT(so_far.board.to_rows() == trial.played.board.to_rows());
}

void the_result_is_a_fixed_point(const Trial& trial) {
  const model::Rows rows = trial.played.board.to_rows();
  RC_ASSERT(model::without_squares(rows) == rows);
  const Played again = play(trial.played.board, trial.solver);
  RC_ASSERT(again.outcome == Outcome());
  RC_ASSERT(again.board.to_rows() == rows);
}

void no_block_is_lost(const Trial& trial) {
  const int accounted_for = trial.played.outcome.removed + trial.played.board.block_count();
  RC_ASSERT(accounted_for == trial.board.block_count());
}

// The blocks of each final column must be a subsequence of the original column.
void survivors_keep_their_order(const Trial& trial) {
  for (int index = 0; index < trial.board.columns(); ++index) {
    const std::span<const Cell> survivors = trial.played.board.column(index);
    auto unmatched = survivors.begin();
    for (const Cell cell : trial.board.column(index)) {
      if (unmatched != survivors.end() && *unmatched == cell) ++unmatched;
    }
    const bool all_found = unmatched == survivors.end() || *unmatched == empty_cell;
    RC_ASSERT(all_found);
  }
}

Board mirrored(const Board& board) {
  std::vector<Cell> cells;
  for (int index = board.columns() - 1; index >= 0; --index)
    cells.insert(cells.end(), board.column(index).begin(), board.column(index).end());
  return Board::from_cells(board.size(), cells);
}

void mirroring_changes_no_count(const Trial& trial) {
  RC_ASSERT(solve(mirrored(trial.board), trial.solver) == trial.played.outcome);
}

void renaming_changes_no_count(const Trial& trial) {
  // 7 has no factor in common with 26, so no two colours merge.
  std::vector<Cell> cells(trial.board.cells().begin(), trial.board.cells().end());
  for (Cell& cell : cells) {
    if (cell != empty_cell) cell = static_cast<Cell>((cell * 7 + 2) % colour_count);
  }
  RC_ASSERT(solve(Board::from_cells(trial.board.size(), cells), trial.solver) ==
            trial.played.outcome);
}

// Solves the two halves of the board apart, then together with an empty column between them.
void separate_boards_add_up(const Trial& trial) {
  const int rows = trial.board.rows();
  // Leave room for the empty column within the solver's limit.
  const int columns = std::min(trial.board.columns(), trial.solver.max_size.columns - 1);
  RC_PRE(columns >= 2);
  const auto cells = trial.board.cells().first(Size{rows, columns}.area());
  const Size left{rows, columns / 2};
  const Size right{rows, columns - left.columns};
  const Outcome first = solve(Board::from_cells(left, cells.first(left.area())), trial.solver);
  const Outcome second = solve(Board::from_cells(right, cells.subspan(left.area())), trial.solver);
  std::vector<Cell> both(cells.begin(), cells.end());
  both.insert(both.begin() + static_cast<std::ptrdiff_t>(left.area()), rows, empty_cell);
  const Outcome sum{first.removed + second.removed, std::max(first.rounds, second.rounds)};
  RC_ASSERT(solve(Board::from_cells({rows, columns + 1}, both), trial.solver) == sum);
}

// The workload "deep" builds a cascade of known length, with one square in each round. The trial's
// board supplies only the size and, by its block count, a seed.
void a_deep_board_has_its_rounds(const Trial& trial) {
  const Size size = trial.board.size();
  RC_PRE(trial.is_first_solver && size.area() <= 1600);
  const Outcome built{.removed = 4 * deep_rounds(size), .rounds = deep_rounds(size)};
  RC_ASSERT(play(Workload("deep").board(size, trial.board.block_count()), trial.solver).outcome ==
            built);
}

constexpr std::pair<const char*, void (*)(const Trial&)> laws[]{
    {"the block count never increases", rounds_never_add_blocks},
    {"single rounds reach the final board", single_rounds_reach_the_final_board},
    {"the result is a fixed point", the_result_is_a_fixed_point},
    {"removed plus remaining is what there was", no_block_is_lost},
    {"each column's survivors keep their order", survivors_keep_their_order},
    {"mirroring changes no count", mirroring_changes_no_count},
    {"renaming the colours changes no count", renaming_changes_no_count},
    {"two boards with an empty column between them add up", separate_boards_add_up},
    {"a deep board of this size has the rounds that it was built with",
     a_deep_board_has_its_rounds}};

// Runs the law at `index` in the table. If the trial passes, it is counted in `passes`, if given.
std::optional<Violation> check_law(std::size_t index, const Trial& trial, std::span<long> passes) {
  using Result = rc::detail::CaseResult;  // RC_ASSERT and RC_PRE throw this.
  Result result{Result::Type::Success};
  try {
    laws[index].second(trial);
  } catch (const Result& thrown) {
    result = thrown;
  } catch (const std::exception& error) {
    result = {Result::Type::Failure, error.what()};
  }
  if (result.type == Result::Type::Success && !passes.empty()) ++passes[index];
  if (result.type != Result::Type::Failure) return std::nullopt;

  // In RapidCheck's description, one line quotes the assertion, and the last line has its values.
  Violation broken{laws[index].first, trial.solver.name, "that it holds"};
  std::istringstream lines(result.description);
  for (std::string line; std::getline(lines, line);) {
    std::string& field = line.starts_with("RC_ASSERT") ? broken.expected : broken.got;
    if (!line.empty()) field = line.substr(0, 160);
  }
  return broken;
}

}  // namespace

std::vector<std::string> law_names() {
  return mapped(std::span(laws), [](const auto& law) { return std::string(law.first); });
}

std::optional<Violation> check_one_law(std::size_t draw, const Representation& solver,
                                       const Board& board) {
  if (!solver.fits(board.size())) return std::nullopt;
  // `false` turns off `a_deep_board_has_its_rounds`, which does not play the input, so that the
  // fuzzer could not shrink its findings. The mutator makes deep boards for the other laws instead.
  const Trial trial{solver, board, play(board, solver), /*is_first_solver=*/false};
  return check_law(draw % std::size(laws), trial, {});
}

std::optional<Violation> check_laws(std::span<const Representation> solvers, const Board& board,
                                    std::span<long> passes_per_law) {
  // A broken law explains more than a wrong answer. So a wrong answer is returned only if no law
  // breaks, on its solver or on an earlier one.
  std::optional<Violation> wrong_answer = check_answers(solvers, board);
  bool is_first_solver = true;
  for (const Representation& solver : solvers) {
    if (!solver.fits(board.size())) continue;
    const bool has_wrong_answer = wrong_answer && wrong_answer->subject == solver.name;
    if (has_wrong_answer && wrong_answer->law == valid_result_law) break;  // `play` would throw.
    const Trial trial{solver, board, play(board, solver), is_first_solver};
    is_first_solver = false;
    for (std::size_t law = 0; law < std::size(laws); ++law) {
      std::optional<Violation> broken = check_law(law, trial, passes_per_law);
      if (!broken) continue;
      if (has_wrong_answer) broken->details = wrong_answer->details;  // Where it first differs.
      return broken;
    }
    if (has_wrong_answer) break;
  }
  return wrong_answer;
}

}  // namespace props
}  // namespace friends4
