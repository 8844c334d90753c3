// Rows as they were written, with their places, and the checks that make a Board of them.
#pragma once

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
bool is_rectangle(const Draft& draft);

/// Tells whether each column has only blocks of that column of `board`, in their order.
bool could_be_left_of(const Board& board, const Draft& draft);

/// Throws InvalidBoard at a strange character, and as soon as the draft is too large for a board.
void append(Draft& draft, Row row);

/// Throws InvalidBoard unless the rows are a board, and of the size that `clues` may state.
Board to_board(const Draft& draft, const SizeClues& clues);

}  // namespace friends4::text
