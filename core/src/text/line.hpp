// What one line is, seen alone.
#pragma once

#include <set>

#include "draft.hpp"

namespace friends4::text {

struct Line {
  enum class Kind {
    blank,
    comment,  ///< Starts with # or //.
    ruler,    ///< Such as the borders of a table.
    signs,    ///< Has no words, so it says nothing that would part two boards.
    note,     ///< Words or numbers. After a label it may have the first row of a board.
    code,     ///< Has brackets or assignments.
    row,
    board,  ///< All its rows on one line.
  };

  Kind kind = Kind::blank;
  long number = 0;
  std::string text = {};  ///< Without its comment.
  bool title = false;     ///< Surely not a damaged row, however wide it is.
  Draft rows = {};
  std::vector<int> numbers = {};  ///< All that a note has, or those before a board.
  bool leads = false;             ///< Its label says that a board starts here.
};

Line classify(std::string_view text, Place place);

/// Whether a label or a key says that what follows is how a board ends up, or is about the board.
bool names_result(std::string_view name);
bool names_remark(std::string_view name);

/// Whether `text` starts with # or // in a way that no row would.
bool starts_comment(std::string_view text);

/// One row, as "ABC", "A B C" or "A;B;C". If `several` may be there, also "ABC/DEF".
Draft rows_in(std::string_view text, Place place, bool several);

/// A line may be skipped only if it cannot be part of the board that has this row. A row that is
/// not `touching` has blank lines between. These throw InvalidBoard.
void require_apart(const Line& skipped, std::string_view row, bool touching);
void require_apart(const Line& skipped, const Line& skipped_below);

bool has_row_like(const Line& note, std::string_view row);

/// The words of a line that could be rows.
struct HiddenRows {
  std::set<std::size_t> widths;
  std::size_t side_by_side = 0;  ///< The most, as in "try ABC/DEF".
};
HiddenRows rows_within(const Line& line);

}  // namespace friends4::text
