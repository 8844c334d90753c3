// Rows as they were written, with their places, on their way to being a Board.
#pragma once

#include "source.hpp"

namespace friends4::text {

struct Row {
  std::string cells;
  Place place;
  bool spaced = false;  ///< Has separators, so a cell's number is not its column in the text.
  long spare = 0;       ///< Delimiters after the last cell: empty cells, or mere punctuation.
};

using Draft = std::vector<Row>;

/// The numbers that stand near a board. Those with names come first; otherwise m and n are the last
/// two, since a count of boards or an earlier answer may stand before them.
struct SizeClues {
  Size named{-1, -1};
  Size last_two{-1, -1};
  long line = 0;

  /// `name` may be empty. Others than those of a side, such as "answer", are no clue.
  void add(std::string_view name, int number, long at_line);
  [[nodiscard]] std::optional<Size> size() const;
};

/// Of cells, and at least 2x2.
bool is_rectangle(const Draft& draft);

/// Whether each column has only blocks of that column of `board`, in their order.
bool could_be_left_of(const Board& board, const Draft& draft);

/// These throw InvalidBoard: the first at a strange character and at the limit on size.
void append(Draft& draft, Row row);
Board to_board(const Draft& draft, const SizeClues& clues);

}  // namespace friends4::text
