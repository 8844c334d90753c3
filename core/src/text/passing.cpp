// A title or a note is passed over only if it cannot be part of the board beside it.
#include <set>

#include "line.hpp"

namespace friends4::text {
namespace {

struct HiddenRows {
  std::set<std::size_t> widths;
  std::size_t slashed = 0;
};

// The words of a line that could be rows.
HiddenRows rows_within(const Line& line) {
  HiddenRows found;
  if (line.label() == Role::result) return found;
  // In lower case any word could be a row, so it takes brackets, or a sign after the first word.
  const std::vector<std::string_view> written = split(line.text);
  const bool noted = written.size() > 1 && !is_cell(written[1][0]) && !is_number(written[1]) &&
                     !contains_any(line.text, {"="}) && !written[0].ends_with(':');
  std::string words = line.text;
  for (char& c : words) c = is_one_of(c, "()[]{}<>=:*-") ? ' ' : c;
  std::size_t width = 0;  // Of the row before.
  std::size_t run = 0;    // Single cells, or rows with slashes between.
  for (bool first = true; const std::string_view word : split(words)) {
    const std::string_view before(line.text.data(), word.data() - words.data());
    const bool marked = (first && noted) || before.ends_with("(\"") || before == "[";
    const bool row =
        is_cells(word) && (!has_lower(word) || (marked && !has_upper(word))) && !is_known(word);
    run = row && word.size() == width && (width == 1 || before.ends_with('/')) ? run + 1 : 1;
    width = row ? word.size() : 0;
    if (width > 1) found.slashed = std::max(found.slashed, run);
    if (width > 1 || first || run > 1) found.widths.insert(width == 1 ? run : width);
    first = false;
  }
  return found;
}

}  // namespace

std::size_t slashed_rows_within(const Line& line) { return rows_within(line).slashed; }

bool has_row_like(const Line& note, std::string_view row) {
  return !note.rows.empty() && note.rows[0].cells.size() == row.size() &&
         has_lower(note.rows[0].cells) == has_lower(row) && !is_known(note.rows[0].cells);
}

void require_apart(const Line& passed, std::string_view row, bool touching) {
  if (passed.label() >= Role::remark) return;
  if (rows_within(passed).widths.contains(row.size()) || has_row_like(passed, row))
    refuse(passed.number, "may have a row beside other text; part them, or start a note with '# '");
  const bool statement = contains_any(passed.text, {"=", "] "}) && has_lower(passed.text);
  const bool size = passed.form == Form::numbers && passed.numbers.size() == 2;
  if (!touching || passed.form == Form::title || statement || size) return;
  const std::vector<std::string_view> fields = split(passed.text);
  long excess = -std::ssize(row);
  for (const std::string_view field : fields) excess += character_count(field);
  const bool lower_case = has_lower(row) && has_lower(passed.text) && !has_upper(passed.text);
  if (lower_case
          ? std::abs(excess) <= 1 || (fields[0].size() == row.size() && !is_known(fields.back()))
          : excess == 0 && row.size() > 2)
    refuse(passed.number, "could be a title or a damaged row; mend it, or start it with '# '");
}

void require_apart(const Line& passed, const Line& passed_below) {
  for (const std::size_t width : rows_within(passed_below).widths) {
    if (width > 1) require_apart(passed, std::string(width, 'A'), false);
  }
}

}  // namespace friends4::text
