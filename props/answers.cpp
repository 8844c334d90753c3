#include "answers.hpp"

#include <algorithm>

#include "model.hpp"

namespace friends4::props {
namespace {

std::string show(Outcome outcome) {
  return std::to_string(outcome.removed) + " removed in " + std::to_string(outcome.rounds) +
         " rounds";
}

// The two boards side by side, round the first cell in which they differ.
std::string side_by_side(const model::Rows& right, const model::Rows& got) {
  constexpr std::size_t reach = 5;
  const std::size_t row = std::ranges::mismatch(right, got).in1 - right.begin();
  if (row == right.size() || got.size() != right.size() || got[0].size() != right[0].size())
    return "";
  const std::size_t column = std::ranges::mismatch(right[row], got[row]).in1 - right[row].begin();
  const std::size_t left = column - std::min(column, reach);
  const auto window = [&](std::string text) {
    return text.append(2 * reach + 4, ' ').substr(0, 2 * reach + 4);
  };
  std::string text = "The first wrong cell is in row " + std::to_string(row + 1) + ", column " +
                     std::to_string(column + 1) + ":\n\n  " + window("expected") + "got\n";
  for (std::size_t at = row - std::min(row, reach); at <= row + reach && at < right.size(); ++at)
    text += (at == row ? "> " : "  ") + window(right[at].substr(left, 2 * reach + 1)) +
            got[at].substr(left, 2 * reach + 1) + '\n';
  const std::string mark = std::string(column - left, ' ') + '^';
  return text + "  " + window(mark) + mark + '\n';
}

// Plays one round more each time, until the solver leaves the model.
Violation locate(const Representation& solver, const Board& board) {
  model::Rows rows = board.to_rows();
  Outcome right;
  for (int rounds = 0, removed = 1; removed != 0; ++rounds) {
    if (rounds > 0 && (removed = model::play_round(rows)) != 0)
      right = {right.removed + removed, rounds};
    const Played played = play(board, solver, removed != 0 ? rounds : all_rounds);
    if (played.outcome == right && played.board.to_rows() == rows) continue;
    return {"the answer equals the model's", solver.name, show(right), show(played.outcome),
            "It first differs in round " + std::to_string(rounds) + ". " +
                side_by_side(rows, played.board.to_rows()) + '\n'};
  }
  return {"the answer equals the model's", solver.name, show(right), show(solve(board, solver)),
          "It differs only where the final board is not asked for.\n"};
}

}  // namespace

std::vector<Representation> select_builds(const std::vector<std::string>& names) {
  for (const std::string& name : names) find_representation(name);
  std::vector<Representation> chosen;
  for (const Representation& solver : representation_builds()) {
    const auto is_it = [&](const std::string& name) {
      return (solver.name + '@').starts_with(name + '@');
    };
    if (names.empty() || std::ranges::any_of(names, is_it)) chosen.push_back(solver);
  }
  return chosen;
}

std::optional<Violation> check_answers(std::span<const Representation> solvers,
                                       const Board& board) {
  const model::Game whole = model::play(plain_rows(board));
  const model::Game half =
      whole.rounds < 2 ? model::Game() : model::play(plain_rows(board), whole.rounds / 2);
  for (const Representation& solver : solvers) {
    const auto agrees = [&](const model::Game& game, int max_rounds) {
      const Played played = play(board, solver, max_rounds);
      return played.outcome == Outcome{game.removed, game.rounds} &&
             played.board.size() == board.size() &&
             std::ranges::equal(played.board.cells(), plain_cells(game.rows));
    };
    try {
      if (!solver.fits(board.size())) continue;
      // Without a final board to make, a kernel may take a short cut.
      if (solve(board, solver) != Outcome{whole.removed, whole.rounds} ||
          !agrees(whole, all_rounds) || (half.rounds > 0 && !agrees(half, half.rounds)))
        return locate(solver, board);
    } catch (const std::exception& error) {
      return Violation{result_is_valid, solver.name, "no exception", error.what()};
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

std::string one_line(const std::vector<std::string>& rows) {
  std::string line;
  for (const std::string& row : rows) line += (line.empty() ? "" : "/") + row;
  return line;
}

}  // namespace friends4::props
