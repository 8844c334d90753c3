// Checks that the library refuses invalid calls. Its fast paths start to read before they validate.
#include <algorithm>
#include <random>

#include "answers.hpp"
#include "core/src/cells.hpp"

namespace friends4::props {
namespace {

using Rows = std::vector<std::string>;

template <class Error = InvalidBoard>
bool is_refused(auto call) {
  try {
    call();
  } catch (const Error&) {
    return true;
  }
  return false;
}

Rows with_one_row_damaged(Rows rows, std::minstd_rand& random) {
  std::string& row = rows[random() % 4 == 0 ? 0 : random() % rows.size()];
  const auto damage = random() % 4;
  if (damage < 2 || rows.size() == 1) {  // A board's only row cannot differ in length from others.
    constexpr std::string_view invalid_characters("@[a \0\x80\xC1\xFF", 8);
    row[random() % row.size()] = invalid_characters[random() % invalid_characters.size()];
  } else {  // Shorten the row, or lengthen it.
    row.resize(damage == 2 ? random() % row.size() : row.size() + 1, 'A');
  }
  // Return copies, which have no spare capacity, so that ASan catches a read past a row's end.
  return {rows.begin(), rows.end()};
}

// Checks that `solution` refuses a damaged row, and an m or n that does not match the rows.
bool refuses_wrong_rows(const Board& board, std::minstd_rand& random) {
  static const std::vector<RowsBuild> builds = rows_builds();
  const auto all_builds_refuse = [](int m, int n, const Rows& rows) {
    const auto declines = [&](const RowsBuild& build) {
      return build.solution(m, n, rows) == declined;
    };
    return std::ranges::all_of(builds, declines) && is_refused([&] { solution(m, n, rows); });
  };
  const int m = board.rows();
  const int n = board.columns();
  const Rows rows = plain_rows(board);
  const Rows damaged = with_one_row_damaged(rows, random);
  const Size wrong_sizes[]{{m + 1, n}, {m - 1, n}, {m, n + 1}, {m, n - 1}, {m, -n}, {0, 0}};
  const Size claimed = wrong_sizes[random() % std::size(wrong_sizes)];
  return all_builds_refuse(m, n, damaged) && is_refused([&] { Board::from_rows(damaged); }) &&
         all_builds_refuse(claimed.rows, claimed.columns, claimed.rows == 0 ? Rows() : rows);
}

// Checks that `from_cells` refuses a wrong size, a floating block, or a byte that is not a cell.
bool refuses_wrong_cells(const Board& board, std::minstd_rand& random) {
  std::vector<Cell> cells(board.cells().begin(), board.cells().end());
  const auto refuses = [&](Size size) {
    return is_refused([&] { Board::from_cells(size, cells); });
  };
  if (random() % 2 == 0)
    return refuses({board.rows() + 1, board.columns()}) &&
           refuses({-board.rows(), -board.columns()});
  const std::size_t at = random() % cells.size();
  const bool has_cell_above = (at + 1) % board.rows() != 0;
  if (has_cell_above && random() % 2 == 0) {
    cells[at] = empty_cell;
    cells[at + 1] = 0;  // This block floats above the empty cell.
  } else {
    cells[at] = static_cast<Cell>(colour_count + random() % (empty_cell - colour_count));
  }
  return refuses(board.size());
}

// Checks that a random solver refuses a board too large for it, and that `Board::at` checks bounds.
bool refuses_past_limits(const Board& board, std::minstd_rand& random) {
  const Representation& solver = representations()[random() % representations().size()];
  const int row = static_cast<int>(random() % (board.rows() + 2)) - 1;
  const int column = static_cast<int>(random() % (board.columns() + 2)) - 1;
  const bool is_inside = row >= 0 && row < board.rows() && column >= 0 && column < board.columns();
  if (!solver.fits(board.size()) && !is_refused([&] { solve(board, solver); })) return false;
  if (is_inside) return board.at(row, column) == plain_rows(board)[row][column];
  return is_refused<std::out_of_range>([&] { return board.at(row, column); });
}

// Checks that naming an instruction set leaves out the better ones, and that a wrong name throws.
bool build_cap_works(std::minstd_rand& random) {
  const std::vector<std::string> names = all_instruction_sets();
  const std::size_t cap = random() % names.size();  // The names are sorted best first.
  const std::size_t usable_count = targets_up_to("").size();
  return targets_up_to(names[cap].c_str()).size() == std::min(names.size() - cap, usable_count) &&
         is_refused<std::invalid_argument>([] { targets_up_to("MMX"); });
}

}  // namespace

const char* broken_refusal_law(const Board& board) {
  std::minstd_rand random(seed_from_board(board));
  // Throwing an exception costs more than solving a board, so each board gets only one check.
  const auto roll = random() % 8;
  if (roll == 0) return refuses_wrong_cells(board, random) ? nullptr : "wrong cells are refused";
  if (roll == 1) return refuses_past_limits(board, random) ? nullptr : "a call keeps to its limits";
  if (roll == 2) return build_cap_works(random) ? nullptr : "a build's name caps the builds";
  return refuses_wrong_rows(board, random) ? nullptr : "wrong rows are refused";
}

}  // namespace friends4::props
