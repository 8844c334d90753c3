// A title or a note is passed over only if it cannot be part of the board beside it.
#include <set>

#include "line.hpp"

namespace friends4::text {
namespace {

// For each word, its width as a row, or 0 if it cannot be one.
std::vector<std::size_t> words_of(const Line& line) {
  std::vector<std::size_t> found;
  if (line.label() == Role::result) return found;
  // In lower case any word could be a row, so it takes brackets, or a sign after the first word.
  const std::vector<std::string_view> written = split(line.text);
  const bool noted = written.size() > 1 && !is_cell(written[1][0]) && !is_number(written[1]) &&
                     !contains_any(line.text, {"="}) && !written[0].ends_with(':');
  std::string words = line.text;
  for (char& c : words) c = is_one_of(c, "()[]{}<>=:*-") ? ' ' : c;
  for (const std::string_view word : split(words)) {
    const std::string_view before(line.text.data(), word.data() - words.data());
    const bool marked = (found.empty() && noted) || before.ends_with("(\"") || before == "[";
    const bool row =
        is_cells(word) && (!has_lower(word) || (marked && !has_upper(word))) && !is_known(word);
    found.push_back(row ? word.size() : 0);
  }
  return found;
}

// Of the rows that the line could hold: whole words, or single cells side by side.
std::set<std::size_t> widths_within(const Line& line) {
  std::set<std::size_t> widths;
  std::size_t cells = 0;
  for (bool first = true; const std::size_t width : words_of(line)) {
    cells = width == 1 ? cells + 1 : 0;
    if (width > 1) widths.insert(width);
    if (cells > (first ? 0 : 1)) widths.insert(cells);
    first = false;
  }
  return widths;
}

}  // namespace

bool has_rows_within(const Line& line) {
  const std::vector<std::size_t> widths = words_of(line);
  const auto are_rows = [](std::size_t one, std::size_t next) { return one > 1 && one == next; };
  return std::ranges::adjacent_find(widths, are_rows) != widths.end();
}

bool has_row_like(const Line& note, std::string_view row) {
  return !note.rows.empty() && note.rows[0].cells.size() == row.size() &&
         has_lower(note.rows[0].cells) == has_lower(row) && !is_known(note.rows[0].cells);
}

void require_apart(const Line& passed, std::string_view row, bool touching) {
  if (passed.label() >= Role::remark) return;
  if (widths_within(passed).contains(row.size()) || has_row_like(passed, row))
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
  for (const std::size_t width : widths_within(passed_below)) {
    if (width > 1) require_apart(passed, std::string(width, 'A'), false);
  }
}

}  // namespace friends4::text
