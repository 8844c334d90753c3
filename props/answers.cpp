#include "answers.hpp"

#include <algorithm>
#include <array>

#include "core/src/cells.hpp"
#include "core/support/mapped.hpp"
#include "model.hpp"

namespace friends4::props {
namespace {

struct ModelResult {
  Outcome outcome;
  std::vector<Cell> cells;
};

// Calls the kernel directly, with an unrelated board as its output. `play` presets the output to a
// copy of the input, which would hide a kernel that forgets to write it.
Played play_with_kernel(const Representation& solver, const Board& board, int max_rounds) {
  static const Board unwritten = Board::from_cells({1, 1}, std::array<Cell, 1>{colour_count - 1});
  Played played{.outcome = {}, .board = unwritten};
  played.outcome = solver.kernel(board, max_rounds, &played.board);
  return played;
}

// Records in `found` the first cell in which two boards of one size differ, and draws both there.
void describe_wrong_cell(Violation& found, const model::Rows& right, const model::Rows& got) {
  constexpr std::size_t radius = 5;
  constexpr std::size_t width = 2 * radius + 1;
  const std::size_t row = std::ranges::mismatch(right, got).in1 - right.begin();
  const std::size_t column = std::ranges::mismatch(right[row], got[row]).in1 - right[row].begin();
  const std::size_t first_row = row - std::min(row, radius);
  const std::size_t first_column = column - std::min(column, radius);
  const std::string place =
      "row " + std::to_string(row + 1) + ", column " + std::to_string(column + 1);
  found.expected = std::string{'\'', right[row][column]} + "' left in " + place;
  found.got = std::string{'\'', got[row][column]} + "' there";

  const auto add_line = [&](const char* margin, std::string first, const std::string& second) {
    first.resize(width + 3, ' ');
    found.details += margin + first + second + '\n';
  };
  found.details += "The first wrong cell is in " + place + ":\n\n";
  add_line("  ", "expected", "got");
  for (std::size_t at = first_row; at <= row + radius && at < right.size(); ++at)
    add_line(at == row ? "> " : "  ", right[at].substr(first_column, width),
             got[at].substr(first_column, width));
  const std::string caret = std::string(column - first_column, ' ') + '^';
  add_line("  ", caret, caret);
}

// Plays 0, 1, 2... rounds until the solver first differs from the model, and says how it differs.
Violation explain_mismatch(const Representation& solver, const Board& board, int max_rounds) {
  model::Rows rows = board.to_rows();  // The model's board, as it plays.
  Outcome right;
  bool is_over = false;
  for (int round = 0; !is_over && round <= max_rounds; ++round) {
    if (round > 0) {
      const int removed = model::play_round(rows);
      is_over = removed == 0;
      if (!is_over) right = {right.removed + removed, round};
    }
    const Played played = play_with_kernel(solver, board, is_over ? max_rounds : round);
    const model::Rows got = played.board.to_rows();
    if (played.outcome == right && got == rows) continue;
    // Assume that the size is wrong. A wrong cell, and then a wrong count, replaces that below.
    Violation found{answer_law, solver.name, "a board of " + to_text(board.size()),
                    to_text(played.board.size())};
    found.details = "It first differs in round " + std::to_string(round) + ". ";
    if (played.board.size() == board.size() && got != rows) describe_wrong_cell(found, rows, got);
    found.details += '\n';
    if (played.outcome == right) return found;
    return {answer_law, solver.name, outcome_text(right), outcome_text(played.outcome),
            found.details};
  }
  // Every round agreed, so the failure is flaky, or shows only when no final board is asked for.
  const Outcome counts_only = solver.kernel(board, max_rounds, /*after=*/nullptr);
  if (counts_only == right)
    return {answer_law, solver.name, "the same result each time", "a wrong one only once"};
  return {answer_law, solver.name, outcome_text(right), outcome_text(counts_only),
          "It differs only where the final board is not asked for.\n"};
}

}  // namespace

std::string outcome_text(Outcome outcome) {
  return std::to_string(outcome.removed) + " removed in " + std::to_string(outcome.rounds) +
         (outcome.rounds == 1 ? " round" : " rounds");
}

std::vector<std::string> usable_instruction_sets() {
  return mapped(rows_builds(),
                [](const auto& build) { return std::string(build.instruction_set); });
}

std::vector<std::string> instruction_sets_besides(const std::vector<std::string>& checked) {
  return filtered(all_instruction_sets(),
                  [&](const auto& name) { return std::ranges::count(checked, name) == 0; });
}

std::vector<Representation> select_builds(const std::vector<std::string>& names) {
  for (const std::string& name : names) find_representation(name);  // It throws on a wrong name.
  return filtered(representation_builds(), [&](const Representation& solver) {
    // "simd" matches "simd" and "simd@AVX2", but not "simd-64".
    const auto matches = [&](const std::string& name) {
      return (solver.name + '@').starts_with(name + '@');
    };
    return names.empty() || std::ranges::any_of(names, matches);
  });
}

std::optional<Violation> check_answers(std::span<const Representation> solvers, const Board& board,
                                       int max_rounds) {
  const auto play_model = [&](int rounds) {
    const model::Game game = model::play(plain_rows(board), rounds);
    return ModelResult{.outcome = {game.removed, game.rounds}, .cells = plain_cells(game.rows)};
  };
  const ModelResult model_at_end = play_model(max_rounds);
  const int half_rounds = model_at_end.outcome.rounds / 2;
  const ModelResult halfway = half_rounds > 0 ? play_model(half_rounds) : ModelResult();
  for (const Representation& solver : solvers) {
    if (!solver.fits(board.size())) continue;
    const auto agrees = [&](const ModelResult& right, int rounds) {
      const Played played = play_with_kernel(solver, board, rounds);
      return played.outcome == right.outcome && played.board.size() == board.size() &&
             std::ranges::equal(played.board.cells(), right.cells);
    };
    try {
      // A kernel may take other paths when no final board is asked for, so check that case too.
      const Outcome counts_only = max_rounds == all_rounds
                                      ? solve(board, solver)
                                      : solver.kernel(board, max_rounds, nullptr);
      if (counts_only != model_at_end.outcome || !agrees(model_at_end, max_rounds) ||
          (half_rounds > 0 && !agrees(halfway, half_rounds)))
        return explain_mismatch(solver, board, max_rounds);
    } catch (const std::exception& error) {
      return Violation{valid_result_law, solver.name, "no exception", error.what()};
    }
  }
  return std::nullopt;
}

std::vector<std::string> plain_rows(const Board& board) {
  model::Rows rows(board.rows(), std::string(board.columns(), '.'));
  const Cell* cell = board.cells().data();
  for (int column = 0; column < board.columns(); ++column) {
    for (auto row = rows.rbegin(); row != rows.rend(); ++row, ++cell)
      (*row)[column] = *cell == empty_cell ? '.' : static_cast<char>('A' + *cell);
  }
  return rows;
}

std::vector<Cell> plain_cells(const std::vector<std::string>& rows) {
  std::vector<Cell> cells(rows.size() * rows[0].size());
  Cell* cell = cells.data();
  for (std::size_t column = 0; column < rows[0].size(); ++column) {
    for (auto row = rows.rbegin(); row != rows.rend(); ++row)
      *cell++ = (*row)[column] == '.' ? empty_cell : static_cast<Cell>((*row)[column] - 'A');
  }
  return cells;
}

unsigned seed_from_board(const Board& board) {
  auto seed = static_cast<unsigned>(board.rows());
  for (const Cell cell : board.cells()) seed = (seed ^ cell) * 16777619 + 1;  // FNV's prime.
  return seed;
}

std::string one_line(const std::vector<std::string>& rows) {
  std::string line;
  for (const std::string& row : rows) line += (line.empty() ? "" : "/") + row;
  return line;
}

}  // namespace friends4::props
