#include "draft.hpp"

#include <array>

namespace friends4::text {
namespace {

// Returns a function that names a row or a cell for an error message, as in "line 3, column 2".
PlaceNames place_names(const Draft& draft) {
  return [&](std::size_t index, std::optional<std::size_t> cell) {
    const Row& row = draft[index];
    const std::string line = "line " + std::to_string(row.place.line);
    const bool one_line = draft.size() > 1 && draft[0].place.line == draft.back().place.line;
    if (!cell) return one_line ? "row " + std::to_string(index + 1) + " on " + line : line;
    if (row.separated) return line + ", cell " + std::to_string(*cell + 1);
    return line + ", column " + std::to_string(row.place.column + *cell);
  };
}

void require_no_letter_in_both_cases(const Draft& draft) {
  std::array<bool, 256> seen{};
  for (std::size_t row = 0; row < draft.size(); ++row) {
    for (std::size_t cell = 0; cell < draft[row].cells.size(); ++cell) {
      const char c = draft[row].cells[cell];
      seen[static_cast<unsigned char>(c)] = true;
      if (is_letter(c) && seen[to_upper(c)] && seen[to_lower(c)])
        throw InvalidBoard(place_names(draft)(row, cell) + ": both '" + to_upper(c) + "' and '" +
                           to_lower(c) +
                           "' occur, so it is unclear whether they match; use one case");
    }
  }
}

}  // namespace

bool is_rectangle(const Draft& draft) {
  if (draft.size() < 2 || draft[0].cells.size() < 2) return false;
  return std::ranges::all_of(draft, [&](const Row& row) {
    return row.cells.size() == draft[0].cells.size() && is_cells(row.cells);
  });
}

bool could_be_result_of(const Board& board, const Draft& draft) {
  std::vector<int> next_rows(board.columns());  // Where the search resumes in each column.
  for (const Row& row : draft) {
    const long width = std::ssize(row.cells);
    if (width > board.columns() || width + row.trailing_delimiters < board.columns()) return false;
    for (int column = 0; column < width; ++column) {
      // Go down the column to the next block of this colour. An empty cell needs no block.
      for (bool found = !is_letter(row.cells[column]); !found; ++next_rows[column]) {
        if (next_rows[column] == board.rows()) return false;
        found = board.at(next_rows[column], column) == to_upper(row.cells[column]);
      }
    }
  }
  return true;
}

void append_checked_row(Draft& draft, Row row) {
  draft.push_back(std::move(row));
  require_row(in_upper_case(draft.back().cells), draft.size() - 1, place_names(draft));
}

Board to_board(const Draft& draft, const SizeClues& clues) {
  std::size_t width = 0;
  for (const Row& row : draft) width = std::max(width, row.cells.size());
  std::vector<std::string> rows;  // A short row is padded if it has the delimiters, as "A;;" does.
  for (const Row& row : draft) {
    rows.push_back(in_upper_case(row.cells));
    if (row.cells.size() + row.trailing_delimiters >= width) rows.back().resize(width, '.');
  }
  Board board = board_of(rows, place_names(draft));
  require_no_letter_in_both_cases(draft);
  const Size stated = clues.stated_size().value_or(board.size());
  if (stated == board.size()) return board;
  const bool swapped = stated == Size{board.columns(), board.rows()};
  refuse(clues.line, "says " + to_text(stated) + " but the board is " + to_text(board.size()) +
                         (swapped ? "; m and n look swapped (m counts the rows)" : ""));
}

}  // namespace friends4::text
