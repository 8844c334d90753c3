// Decides where a board with one row to a line ends, by the rules of docs/formats.md.
#pragma once

#include "skipping.hpp"

namespace friends4::text {

/// What has come since the last row or board.
struct Gap {
  Size block_above = {};  ///< It is 0x0 unless an unsized block, and no note, precedes the gap.
  long blanks = 0;
  long comment = 0;  ///< This and the next three are the numbers of such lines, or 0.
  long ruler = 0;
  long signs = 0;
  long size = 0;
  SizeClues clues = {};
  std::optional<Line> near = {};  ///< No blank line follows this note or one-line board.
  std::optional<Line> far = {};   ///< A blank line follows this note.
};

/// Rows on lines of their own that belong together.
struct Block {
  Gap above;
  Role role = Role::none;
  Draft rows = {};
  long spacing = 0;   ///< So many blank lines stand between its first two rows.
  bool ruled = true;  ///< There has been a ruler between each two rows.

  void add(Row row, const Gap& gap) {
    if (rows.size() == 1) spacing = gap.blanks;
    if (!rows.empty() && gap.ruler == 0) ruled = false;
    append(rows, std::move(row));
  }

  [[nodiscard]] bool is_sized() const { return above.clues.size().has_value(); }
  [[nodiscard]] bool is_complete() const {
    return is_sized() && std::ssize(rows) >= above.clues.size()->rows;
  }

  [[nodiscard]] bool ends_at_blank(const Gap& gap) const {
    return is_sized() ? is_complete() : rows.size() > 1 && gap.blanks > spacing;
  }

  [[nodiscard]] bool ends_before(const Row& row, const Gap& gap) const {
    // A table has a ruler under its first row, or under each, and those part nothing.
    const long parting = std::max({gap.comment, gap.signs, ruled ? 0 : gap.ruler});
    if (is_sized()) return is_complete() && parting != 0;
    if (gap.blanks != 0) return gap.comment != 0 || (rows.size() > 1 && gap.blanks != spacing);
    if (parting != 0 && row.cells.size() != rows[0].cells.size()) return true;
    static const std::string way_out =
        "; put a blank line only between boards, or 'm n' above each";
    if (gap.signs != 0)
      refuse(gap.signs, "could be a damaged row or stand between two boards" + way_out);
    if (parting != 0) refuse(parting, "could be within a board or between two" + way_out);
    if (ruled && gap.ruler == 0 && rows.size() > 2)
      refuse(row.place.line, "has no ruler above it, unlike the rows before" + way_out);
    if (spacing != 0)
      refuse(row.place.line,
             "follows a row directly, but the rows above are double-spaced" + way_out);
    return false;
  }

  [[nodiscard]] Size size() const {
    return {static_cast<int>(rows.size()), static_cast<int>(rows.back().cells.size())};
  }

  /// Refuses a block that could be a note, or that could start further up.
  void require_clear_start(bool is_only_block) const {
    const bool lone = rows.size() == 1 && !is_sized();
    if (above.far && (lone || spacing > 0)) require_no_row_in(*above.far, rows[0].cells, false);
    if (lone && !is_only_block)
      refuse(rows[0].place.line,
             "could be a note or a board of one row, or part of another board; "
             "start it with '# ', put '1 N' above it, or join them");
    // A spreadsheet easily gets an empty row, and boards of one width are mostly of one height.
    const bool only_height_differs =
        size().columns == above.block_above.columns && size() != above.block_above;
    if (rows[0].spaced && !is_sized() && only_height_differs)
      refuse(rows[0].place.line,
             "may go on with the board above; join them, or put 'm n' above it");
  }

  /// Refuses a change of case or of spacing, since the row may be a word such as "done".
  void require_rows_alike() const {
    const auto odd = std::ranges::adjacent_find(rows, [](const Row& one, const Row& next) {
      return one.spaced != next.spaced || (has_lower(one.cells) && has_upper(next.cells)) ||
             (has_upper(one.cells) && has_lower(next.cells));
    });
    if (odd == rows.end()) return;
    to_board(rows, above.clues);  // If this finds a fault, its message says more.
    refuse(odd[1].place.line, "is written unlike the row above; mend it, or start it with '# '");
  }
};

}  // namespace friends4::text
