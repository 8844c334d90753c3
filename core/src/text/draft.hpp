// Rows as they were written, with their places, and the checks that make a Board of them.
#pragma once

#include <array>

#include "source.hpp"

namespace friends4::text {

struct Row {
  std::string cells;
  Place place;
  bool spaced = false;  ///< It has separators, so a cell's number is not its column in the text.
  long spare = 0;       ///< The delimiters after its last cell are empty cells, or punctuation.
};

using Draft = std::vector<Row>;

/// The numbers that stand near a board. Those with names come first; otherwise m and n are the last
/// two, since a count of boards or an earlier answer may stand before them.
struct SizeClues {
  Size named{-1, -1};
  Size last_two{-1, -1};
  long line = 0;

  /// `name` may be empty. A name that is not that of a side, such as "answer", gives no clue.
  void add(std::string_view name, int number, long at_line) {
    const bool rows = name == "m" || name == "rows" || name == "height";
    const bool columns = name == "n" || name == "columns" || name == "cols" || name == "width";
    if (rows || columns) (rows ? named.rows : named.columns) = number;
    if (name.empty()) last_two = {last_two.columns, number};
    if (rows || columns || (name.empty() && size() != named)) line = at_line;
  }

  [[nodiscard]] std::optional<Size> size() const {
    const Size best = std::min(named.rows, named.columns) >= 0 ? named : last_two;
    return best.rows >= 0 ? std::optional(best) : std::nullopt;
  }
};

/// Tells whether the rows have only cells, and make a rectangle of at least 2x2.
inline bool is_rectangle(const Draft& draft) {
  return draft.size() > 1 && std::ranges::all_of(draft, [&](const Row& row) {
           return row.cells.size() > 1 && row.cells.size() == draft[0].cells.size() &&
                  is_cells(row.cells);
         });
}

/// Tells whether each column has only blocks of that column of `board`, in their order.
inline bool could_be_left_of(const Board& board, const Draft& draft) {
  std::vector<int> next_rows(board.columns());
  for (const Row& row : draft) {
    if (row.cells.size() > next_rows.size() || row.cells.size() + row.spare < next_rows.size())
      return false;
    for (int column = 0; column < std::ssize(row.cells); ++column) {
      for (bool found = !is_letter(row.cells[column]); !found; ++next_rows[column]) {
        if (next_rows[column] == board.rows()) return false;
        found = board.at(next_rows[column], column) == to_upper(row.cells[column]);
      }
    }
  }
  return true;
}

inline PlaceNames places_of(const Draft& draft) {
  return [&](std::size_t index, std::optional<std::size_t> cell) {
    const Row& row = draft[index];
    const std::string line = "line " + std::to_string(row.place.line);
    const bool one_line = draft.size() > 1 && draft[0].place.line == draft.back().place.line;
    if (!cell) return one_line ? "row " + std::to_string(index + 1) + " on " + line : line;
    if (row.spaced) return line + ", cell " + std::to_string(*cell + 1);
    return line + ", column " + std::to_string(row.place.column + *cell);
  };
}

inline void require_one_case(const Draft& draft) {
  std::array<bool, 256> seen{};
  for (std::size_t row = 0; row < draft.size(); ++row) {
    for (std::size_t cell = 0; cell < draft[row].cells.size(); ++cell) {
      const char c = draft[row].cells[cell];
      seen[static_cast<unsigned char>(c)] = true;
      if (is_letter(c) && seen[to_upper(c)] && seen[to_lower(c)])
        throw InvalidBoard(places_of(draft)(row, cell) + ": both '" + to_upper(c) + "' and '" +
                           to_lower(c) +
                           "' occur, so it is unclear whether they match; use one case");
    }
  }
}

/// Throws InvalidBoard at a strange character, and as soon as the draft is too large for a board.
inline void append(Draft& draft, Row row) {
  draft.push_back(std::move(row));
  require_row(in_upper_case(draft.back().cells), draft.size() - 1, places_of(draft));
}

/// Throws InvalidBoard unless the rows are a board, and of the size that `clues` may state.
inline Board to_board(const Draft& draft, const SizeClues& clues) {
  std::size_t width = 0;
  for (const Row& row : draft) width = std::max(width, row.cells.size());
  std::vector<std::string> rows;
  for (const Row& row : draft) {
    rows.push_back(in_upper_case(row.cells));
    if (row.cells.size() + row.spare >= width) rows.back().resize(width, '.');
  }
  Board board = board_of(rows, places_of(draft));
  require_one_case(draft);
  const Size stated = clues.size().value_or(board.size());
  if (stated == board.size()) return board;
  const bool swapped = stated == Size{board.columns(), board.rows()};
  refuse(clues.line, "says " + to_text(stated) + " but the board is " + to_text(board.size()) +
                         (swapped ? "; m and n look swapped (m counts the rows)" : ""));
}

}  // namespace friends4::text
