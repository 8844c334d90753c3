// The reader skips a title or a note only if these checks show that no row of a board is lost.
#pragma once

#include "line.hpp"

namespace friends4::text {

/// For each word of the line, returns the width of a row that could end with it, or 0. So
/// "see ABC, A B" gives 0, 3, 0, 2, since single cells side by side make one row.
inline std::vector<std::size_t> row_widths_in(const Line& line) {
  if (line.label_role() == Role::result) return {};
  // Lower case is prose, except in brackets, or before an annotation, as in "abc <- top".
  const std::vector<std::string_view> fields = split_fields(line.text);
  const bool is_annotated = fields.size() > 1 && !is_cell(fields[1][0]) && !is_number(fields[1]) &&
                            !contains_any(line.text, {"="}) && !fields[0].ends_with(':');
  std::string unpunctuated = line.text;
  for (char& c : unpunctuated) c = is_one_of(c, "()[]{}<>=:*-") ? ' ' : c;
  std::vector<std::size_t> widths;
  for (std::size_t single_cells = 0; const std::string_view word : split_fields(unpunctuated)) {
    const std::string_view before(line.text.data(), word.data() - unpunctuated.data());
    const bool allows_lower =
        (widths.empty() && is_annotated) || before.ends_with("(\"") || before == "[";
    const bool has_row_case = !has_lower(word) || (allows_lower && !has_upper(word));
    const bool is_row = is_cells(word) && has_row_case && !has_label_word(word);
    single_cells = is_row && word.size() == 1 ? single_cells + 1 : 0;
    const bool is_stray_letter = single_cells == 1 && !widths.empty();  // As in "step A".
    widths.push_back(is_row && !is_stray_letter ? std::max(word.size(), single_cells) : 0);
  }
  return widths;
}

/// Tells whether a note like "Input: ABC" has, after its label, a row of `row`'s width and case.
inline bool has_labelled_row_like(const Line& note, std::string_view row) {
  return !note.rows.empty() && note.rows[0].cells.size() == row.size() &&
         has_lower(note.rows[0].cells) == has_lower(row) && !has_label_word(note.rows[0].cells);
}

/// Throws if the note could hide a row as wide as `row`, as "ABC <- top" does. If the note is
/// `adjacent` to that row, also throws if it could be a damaged row, like "1234" above "ABCD".
inline void require_no_row_hidden_in(const Line& note, std::string_view row, bool adjacent) {
  if (is_remark_or_result(note.label_role())) return;
  if (std::ranges::count(row_widths_in(note), row.size()) != 0 || has_labelled_row_like(note, row))
    refuse(note.number, "may have a row beside other text; part them, or start a note with '# '");
  const bool is_code_or_log = contains_any(note.text, {"=", "] "}) && has_lower(note.text);
  if (!adjacent || note.form == Form::title || is_code_or_log || note.is_size()) return;
  const std::vector<std::string_view> fields = split_fields(note.text);
  long extra_width = -std::ssize(row);  // How much wider than the row the joined fields are.
  for (const std::string_view field : fields) extra_width += character_count(field);
  // Beside a row in lower case, the test is wider: "ab cde" and "abcd thanks" are suspect too.
  const bool all_lower = has_lower(row) && has_lower(note.text) && !has_upper(note.text);
  const bool starts_with_row = fields[0].size() == row.size() && !has_label_word(fields.back());
  const bool is_as_wide = extra_width == 0 && row.size() > 2;
  if (all_lower ? std::abs(extra_width) <= 1 || starts_with_row : is_as_wide)
    refuse(note.number, "could be a title or a damaged row; mend it, or start it with '# '");
}

/// Throws if the note could hide a board, as "try AB/CD" does, or "top: AB" above "floor: CD".
inline void require_no_board_hidden_in(const Line& note, const std::optional<Line>& above) {
  const bool is_under_note = above && !above->is_one_line_board();
  const bool is_tag_list = note.label_role() == Role::remark && !contains_any(note.text, {"/"});
  for (std::size_t previous_width = 0; const std::size_t width : row_widths_in(note)) {
    if (width > 1 && is_under_note)
      require_no_row_hidden_in(*above, std::string(width, 'A'), /*adjacent=*/false);
    if (std::exchange(previous_width, width) == width && width > 1 && !is_tag_list)
      refuse(note.number, "may have a board beside other text; part them, or start it with '# '");
  }
}

}  // namespace friends4::text
