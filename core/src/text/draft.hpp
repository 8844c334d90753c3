// Rows as they were written, with their places, and the checks that make a Board of them.
#pragma once

#include "source.hpp"

namespace friends4::text {

struct Row {
  std::string cells;
  Place place;
  bool separated = false;        ///< It was written like "A B C" or "A;B;C", and not like "ABC".
  long trailing_delimiters = 0;  ///< "A;B;;" has two, which may stand for empty cells.
};

using Draft = std::vector<Row>;  ///< The rows of a possible board, top first.

/// Collects the numbers near a board, which may state its size. Named ones (m=4, n=5) win. Of bare
/// ones the last two count, since a count of boards or an earlier answer may come before them.
struct SizeClues {
  Size named{-1, -1};  ///< -1 means not given.
  Size last_two_bare{-1, -1};
  long line = 0;  ///< The line that stated the size, for messages.

  /// Records a number. `name` is empty for a bare one. Names such as "answer" are ignored.
  void add_number(std::string_view name, int number, long at_line) {
    const bool is_height = name == "m" || name == "rows" || name == "height";
    const bool is_width = name == "n" || name == "columns" || name == "cols" || name == "width";
    if (is_height || is_width) (is_height ? named.rows : named.columns) = number;
    if (name.empty()) last_two_bare = {last_two_bare.columns, number};
    if (is_height || is_width || (name.empty() && stated_size() != named)) line = at_line;
  }

  [[nodiscard]] std::optional<Size> stated_size() const {
    const Size best = std::min(named.rows, named.columns) >= 0 ? named : last_two_bare;
    return best.rows >= 0 ? std::optional(best) : std::nullopt;
  }
};

/// Tells whether the rows have only cells, and make a rectangle of at least 2x2.
bool is_rectangle(const Draft& draft);

/// Blocks only vanish and fall, so each column of a result is a subsequence of that of `board`.
bool could_be_result_of(const Board& board, const Draft& draft);

void append_checked_row(Draft& draft, Row row);

/// Throws InvalidBoard unless the rows make a valid board, of the size that `clues` states, if any.
Board to_board(const Draft& draft, const SizeClues& clues);

}  // namespace friends4::text
