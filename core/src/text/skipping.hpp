// A title or a note is skipped only if it cannot be part of the board beside it.
#pragma once

#include "line.hpp"

namespace friends4::text {

/// For each word, returns the width of a row that could end with it, or 0. "see ABC, A B" gives
/// 0, 3, 0, 2, since single cells side by side make one row.
inline std::vector<std::size_t> row_widths_in(const Line& line) {
  std::vector<std::size_t> widths;
  if (line.label() == Role::result) return widths;
  // Any word in lower case could be a row, so it counts only in brackets, or as in "abc <- top".
  const std::vector<std::string_view> written = split(line.text);
  const bool annotated = written.size() > 1 && !is_cell(written[1][0]) && !is_number(written[1]) &&
                         !contains_any(line.text, {"="}) && !written[0].ends_with(':');
  std::string words = line.text;
  for (char& c : words) c = is_one_of(c, "()[]{}<>=:*-") ? ' ' : c;
  for (std::size_t cells = 0; const std::string_view word : split(words)) {
    const std::string_view before(line.text.data(), word.data() - words.data());
    const bool marked = (widths.empty() && annotated) || before.ends_with("(\"") || before == "[";
    const bool row =
        is_cells(word) && (!has_lower(word) || (marked && !has_upper(word))) && !is_known(word);
    cells = row && word.size() == 1 ? cells + 1 : 0;
    const bool stray_letter = cells == 1 && !widths.empty();
    widths.push_back(row && !stray_letter ? std::max(word.size(), cells) : 0);
  }
  return widths;
}

/// Tells whether the row after the note's label would fit above `row`.
inline bool has_row_like(const Line& note, std::string_view row) {
  return !note.rows.empty() && note.rows[0].cells.size() == row.size() &&
         has_lower(note.rows[0].cells) == has_lower(row) && !is_known(note.rows[0].cells);
}

/// Refuses a note that could hold a row like `row`, or that touches it and could be a damaged one.
inline void require_no_row_in(const Line& note, std::string_view row, bool touching) {
  if (note.label() >= Role::remark) return;
  if (std::ranges::count(row_widths_in(note), row.size()) != 0 || has_row_like(note, row))
    refuse(note.number, "may have a row beside other text; part them, or start a note with '# '");
  // A damaged row is about as wide as the others, and is not plainly something else.
  const bool statement = contains_any(note.text, {"=", "] "}) && has_lower(note.text);
  const bool size = note.form == Form::numbers && note.numbers.size() == 2;
  if (!touching || note.form == Form::title || statement || size) return;
  const std::vector<std::string_view> fields = split(note.text);
  long excess = -std::ssize(row);
  for (const std::string_view field : fields) excess += character_count(field);
  const bool lower_case = has_lower(row) && has_lower(note.text) && !has_upper(note.text);
  const bool starts_with_row = fields[0].size() == row.size() && !is_known(fields.back());
  if (lower_case ? std::abs(excess) <= 1 || starts_with_row : excess == 0 && row.size() > 2)
    refuse(note.number, "could be a title or a damaged row; mend it, or start it with '# '");
}

/// Refuses a note that could hold a board, as "try ABC/DEF" does, alone or with the note above it.
inline void require_no_board_in(const Line& note, const std::optional<Line>& above) {
  const bool under_note = above && !above->is_board();
  const bool is_remark = note.label() == Role::remark && !contains_any(note.text, {"/"});
  for (std::size_t before = 0; const std::size_t width : row_widths_in(note)) {
    if (width > 1 && under_note) require_no_row_in(*above, std::string(width, 'A'), false);
    if (std::exchange(before, width) == width && width > 1 && !is_remark)
      refuse(note.number, "may have a board beside other text; part them, or start it with '# '");
  }
}

}  // namespace friends4::text
