// Calls that the library must refuse. The fast paths read rows before they have checked them all.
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

// Gives one row a wrong character or a wrong length.
Rows damaged(Rows rows, std::minstd_rand& random) {
  std::string& row = rows[random() % 4 == 0 ? 0 : random() % rows.size()];
  const auto kind = random() % 4;
  if (kind < 2 || rows.size() == 1) {
    constexpr std::string_view no_cells("@[a \0\x80\xC1\xFF", 8);
    row[random() % row.size()] = no_cells[random() % no_cells.size()];
  } else {
    row.resize(kind == 2 ? random() % row.size() : row.size() + 1, 'A');
  }
  // Copies have no spare room, so ASan sees a read past the end.
  return {rows.begin(), rows.end()};
}

bool refuses_wrong_rows(const Board& board, std::minstd_rand& random) {
  static const std::vector<RowsBuild> builds = rows_builds();
  const auto all_refuse = [](int m, int n, const Rows& rows) {
    const auto declines = [&](const RowsBuild& each) {
      return each.solution(m, n, rows) == declined;
    };
    return std::ranges::all_of(builds, declines) && is_refused([&] { solution(m, n, rows); });
  };
  const int m = board.rows();
  const int n = board.columns();
  const Rows rows = plain_rows(board);
  const Rows wrong = damaged(rows, random);
  const Size others[]{{m + 1, n}, {m - 1, n}, {m, n + 1}, {m, n - 1}, {m, -n}, {0, 0}};
  const Size other = others[random() % std::size(others)];
  return all_refuse(m, n, wrong) && is_refused([&] { Board::from_rows(wrong); }) &&
         all_refuse(other.rows, other.columns, other.rows == 0 ? Rows() : rows);
}

bool refuses_wrong_cells(const Board& board, std::minstd_rand& random) {
  std::vector<Cell> cells(board.cells().begin(), board.cells().end());
  const auto refuses = [&](Size size) {
    return is_refused([&] { Board::from_cells(size, cells); });
  };
  if (random() % 2 == 0)
    return refuses({board.rows() + 1, board.columns()}) &&
           refuses({-board.rows(), -board.columns()});
  const std::size_t at = random() % cells.size();
  if ((at + 1) % board.rows() != 0 && random() % 2 == 0) {
    cells[at] = empty_cell;
    cells[at + 1] = 0;  // This block floats above the empty cell.
  } else {
    cells[at] = static_cast<Cell>(colour_count + random() % (empty_cell - colour_count));
  }
  return refuses(board.size());
}

// Checks that a solver refuses a board that is too large, and `at` a place outside the board.
bool keeps_to_its_limits(const Board& board, std::minstd_rand& random) {
  const Representation& solver = representations()[random() % representations().size()];
  const int row = static_cast<int>(random() % (board.rows() + 2)) - 1;
  const int column = static_cast<int>(random() % (board.columns() + 2)) - 1;
  const bool is_inside = row >= 0 && row < board.rows() && column >= 0 && column < board.columns();
  return (solver.fits(board.size()) || is_refused([&] { solve(board, solver); })) &&
         (is_inside ? board.at(row, column) == plain_rows(board)[row][column]
                    : is_refused<std::out_of_range>([&] { return board.at(row, column); }));
}

// Checks that naming an instruction set leaves out the better ones, and that a wrong name throws.
bool caps_its_builds(std::minstd_rand& random) {
  const std::vector<std::string> names = all_instruction_sets();
  const std::size_t cap = random() % names.size();
  return targets_up_to(names[cap].c_str()).size() ==
             std::min(names.size() - cap, targets_up_to("").size()) &&
         is_refused<std::invalid_argument>([] { targets_up_to("MMX"); });
}

}  // namespace

const char* broken_refusal(const Board& board) {
  std::minstd_rand random(seed_of(board));
  // An exception costs more than a solve, so the rarer kinds take turns.
  const auto turn = random() % 8;
  if (turn == 0) return refuses_wrong_cells(board, random) ? nullptr : "wrong cells are refused";
  if (turn == 1) return keeps_to_its_limits(board, random) ? nullptr : "a call keeps to its limits";
  if (turn == 2) return caps_its_builds(random) ? nullptr : "a build's name caps the builds";
  return refuses_wrong_rows(board, random) ? nullptr : "wrong rows are refused";
}

}  // namespace friends4::props
