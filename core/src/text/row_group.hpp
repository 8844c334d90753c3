// Decides where a board with one row to a line ends, by the rules of docs/formats.md.
#pragma once

#include "skipping.hpp"

namespace friends4::text {

/// The lines that have come since the last row or board.
struct Gap {
  Size previous_size = {};  ///< Of the board above; 0x0 if that was stated, or a note followed it.
  long blanks = 0;
  long comment_line = 0;  ///< This and the next three are 0 if the gap has no such line.
  long ruler_line = 0;
  long signs_line = 0;
  long size_line = 0;
  SizeClues clues = {};
  std::optional<Line> line_above = {};  ///< A note or a one-line board with no blank line after it.
  std::optional<Line> note_above_blank = {};
};

/// The rows of one board, each on a line of its own.
struct RowGroup {
  Gap gap_above;
  Role role = Role::none;
  Draft rows = {};
  long row_spacing = 0;        ///< The blank lines between its first two rows.
  bool is_ruled_table = true;  ///< Every row after the first has had a ruler above it.

  void add(Row row, const Gap& gap) {
    if (rows.size() == 1) row_spacing = gap.blanks;
    if (!rows.empty() && gap.ruler_line == 0) is_ruled_table = false;
    append_checked_row(rows, std::move(row));
  }

  [[nodiscard]] bool has_stated_size() const { return gap_above.clues.stated_size().has_value(); }
  [[nodiscard]] bool has_all_stated_rows() const {
    return has_stated_size() && std::ssize(rows) >= gap_above.clues.stated_size()->rows;
  }

  /// Blank lines end the board, unless its size needs more rows or its rows may be double-spaced.
  [[nodiscard]] bool ends_at_blank(const Gap& gap) const {
    return has_stated_size() ? has_all_stated_rows() : rows.size() > 1 && gap.blanks > row_spacing;
  }

  /// Tells whether `row`, which comes after `gap`, starts a new board. Throws if that is ambiguous.
  [[nodiscard]] bool ends_before(const Row& row, const Gap& gap) const {
    const long ruler_line = is_ruled_table ? 0 : gap.ruler_line;  // A table's rulers end nothing.
    const long divider_line = std::max({gap.comment_line, gap.signs_line, ruler_line});
    if (has_stated_size()) return has_all_stated_rows() && divider_line != 0;
    if (gap.blanks != 0)
      return gap.comment_line != 0 || (rows.size() > 1 && gap.blanks != row_spacing);
    if (divider_line != 0 && row.cells.size() != rows[0].cells.size()) return true;
    static const std::string hint = "; put a blank line only between boards, or 'm n' above each";
    if (gap.signs_line != 0)
      refuse(gap.signs_line, "could be a damaged row or stand between two boards" + hint);
    if (divider_line != 0) refuse(divider_line, "could be within a board or between two" + hint);
    if (is_ruled_table && gap.ruler_line == 0 && rows.size() > 2)
      refuse(row.place.line, "has no ruler above it, unlike the rows before" + hint);
    if (row_spacing != 0)
      refuse(row.place.line, "follows a row directly, but the rows above are double-spaced" + hint);
    return false;
  }

  [[nodiscard]] Size size() const {
    return {static_cast<int>(rows.size()), static_cast<int>(rows.back().cells.size())};
  }

  /// Throws if the rows could be a note, or if their board could have started further up.
  void require_unambiguous_start(bool is_only_board) const {
    const long line = rows[0].place.line;
    const bool is_single_row = rows.size() == 1 && !has_stated_size();
    const bool may_be_double_spaced = is_single_row || row_spacing > 0;
    if (gap_above.note_above_blank && may_be_double_spaced)  // Then the note could be the top row.
      require_no_row_hidden_in(*gap_above.note_above_blank, rows[0].cells, /*adjacent=*/false);
    if (is_single_row && !is_only_board)
      refuse(line,
             "could be a note or a board of one row, or part of another board; "
             "start it with '# ', put '1 N' above it, or join them");
    // The same width with another height suggests one spreadsheet, split by a stray empty row.
    const bool is_as_wide = size().columns == gap_above.previous_size.columns;
    if (rows[0].separated && !has_stated_size() && is_as_wide && size() != gap_above.previous_size)
      refuse(line, "may go on with the board above; join them, or put 'm n' above it");
  }

  /// Throws if a row differs from the one above in case or separators, as a word like "done" would.
  void require_rows_written_alike() const {
    const auto unlike = std::ranges::adjacent_find(rows, [](const Row& row, const Row& next) {
      return row.separated != next.separated || (has_lower(row.cells) && has_upper(next.cells)) ||
             (has_upper(row.cells) && has_lower(next.cells));
    });
    if (unlike == rows.end()) return;
    to_board(rows, gap_above.clues);  // If the board is invalid too, throw that more precise error.
    refuse(unlike[1].place.line, "is written unlike the row above; mend it, or start it with '# '");
  }
};

}  // namespace friends4::text
