#include "line.hpp"

#include <span>

#include "core/src/characters.hpp"

namespace friends4::text {
namespace {

using Fields = std::span<const std::string_view>;

std::size_t separator_length(std::string_view text) {
  if (is_cell(text[0])) return 0;
  if (is_one_of(text[0], " ,;|/")) return 1;
  return std::max({space_length(text), quote_length(text), prefix_length(text, {"\\n"})});
}

std::vector<std::string_view> split(std::string_view text) {
  std::vector<std::string_view> fields;
  fields.reserve(32);
  for (std::size_t length = 0; !text.empty(); text.remove_prefix(length)) {
    if ((length = separator_length(text)) != 0) continue;
    while (length < text.size() && separator_length(text.substr(length)) == 0) ++length;
    fields.push_back(text.substr(0, length));
  }
  return fields;
}

// Empty unless each field is a single character.
std::string single_cells(Fields fields) {
  std::string cells;
  for (const std::string_view field : fields) {
    if (field.size() != 1 && character_count(field) != 1) return {};
    cells += field;
  }
  return cells;
}

bool could_be_rows(Fields fields) {
  return std::ranges::all_of(fields, [&](std::string_view field) {
    return is_cells(field) && field.size() == fields[0].size();
  });
}

// Each field as a row. `text` starts at `place`.
Draft as_rows(Fields fields, std::string_view text, Place place) {
  Draft rows;
  for (const char* counted = text.data(); const std::string_view field : fields) {
    place.column += character_count({std::exchange(counted, field.data()), field.data()});
    rows.push_back({std::string(field), place});
  }
  return rows;
}

Row as_row(Fields fields, std::string_view text, Place place) {
  Row row{single_cells(fields), place, true};
  if (row.cells.empty()) {
    const std::string_view all(fields[0].data(), fields.back().data() + fields.back().size());
    return as_rows({&all, 1}, text, place)[0];
  }
  // A spreadsheet or a table leaves an empty cell blank, so the delimiters count the cells.
  if (without_indent(text).starts_with('|')) {
    text.remove_prefix(text.find('|') + 1);
    if (text.rfind('|') >= static_cast<std::size_t>(fields.back().data() - text.data()))
      text = text.substr(0, text.rfind('|'));
  }
  const std::size_t delimiter = text.find_first_of(",;|");
  const char mark = delimiter != std::string_view::npos ? text[delimiter] : '\t';
  // One tab beside one cell is more likely an indent.
  if (std::ranges::count(text, mark) < (mark == '\t' && fields.size() == 1 ? 2 : 1)) return row;
  row.cells.clear();
  for (const std::string_view field : fields) {
    const long blanks = std::count(text.data(), field.data(), mark) - (row.cells.empty() ? 0 : 1);
    row.cells.append(std::max(blanks, 0L), '.').append(field);
    text.remove_prefix(field.data() - text.data());
  }
  row.spare = std::ranges::count(text, mark);
  return row;
}

bool is_sign(char c) {
  return !is_letter(c) && !is_digit(c) && !is_continuation(c) && !is_one_of(c, "[]{}()");
}

bool is_ruler(std::string_view text) {
  const std::size_t shortest = contains_any(text, {"|"}) ? 1 : 3;
  const auto is_dashes = [&](std::string_view field) {
    return field.size() >= shortest && field.find_first_not_of("-=_*~+:") == std::string_view::npos;
  };
  return (text.empty() || !is_cell(text[0])) && std::ranges::all_of(split(text), is_dashes);
}

bool is_heading(std::string_view word) {
  static constexpr std::string_view headings[]{"answer", "board", "case",  "example", "expected",
                                               "grid",   "input", "kakao", "map",     "output",
                                               "sample", "test",  "title"};
  const std::string_view letters(word.begin(), std::ranges::find_if_not(word, is_letter));
  return letters.size() < 9 && std::ranges::count(headings, in_lower_case(letters)) != 0;
}

bool is_capitalised(std::string_view word) {
  return word.size() > 2 && is_upper(word[0]) && is_lower(word[1]) && is_lower(word[2]) &&
         !has_upper(word.substr(1));
}

bool is_title(Fields fields) {
  const std::string_view first = fields[0];
  if (first.ends_with(':') && (has_lower(first) || !has_upper(first))) return true;
  if (fields.back().ends_with(':')) return fields.size() > 1;
  if (is_capitalised(first)) return fields.size() > 1 || is_heading(first);
  if (could_be_rows(fields) || is_digit(first[0])) return false;
  return is_heading(first) || std::ranges::count(fields, "board", in_lower_case) != 0;
}

// Such as "Level", "input" or the "m n" that heads a table. "Aab" has a colour in both cases.
bool is_word(std::string_view word) {
  return word == "mn" || word.ends_with(':') || (has_lower(word) && is_heading(word)) ||
         (is_capitalised(word) && !is_one_of(to_lower(word[0]), word));
}

// Takes the numbers from the front of `fields`. "4x5" states a size as "4 5" does.
std::vector<int> take_numbers(Fields& fields) {
  std::vector<int> numbers;
  for (; !fields.empty(); fields = fields.subspan(1)) {
    const std::optional<Size> size = to_size(fields[0]);
    if (!size && !is_number(fields[0])) break;
    numbers.push_back(size ? size->rows : to_number(fields[0]));
    if (size) numbers.push_back(size->columns);
  }
  return numbers;
}

// Rows side by side, perhaps between a size and an answer. In lower case they could be a sentence,
// so there it takes slashes or quotes, or a size.
bool is_board(Fields rows, std::string_view text, bool sized) {
  const bool marked = sized || contains_any(text, {"/", "\""});
  return rows.size() >= (sized ? 1 : 2) && std::ranges::any_of(rows, is_cells) &&
         (std::ranges::none_of(rows, has_lower) || (marked && !has_upper(text)));
}

// A row, a board or a note.
Line read_words(std::string_view text, Place place) {
  const std::vector<std::string_view> fields = split(text);
  Line line{Line::Kind::note, place.line, std::string(text)};
  Fields rest = fields;
  const std::vector<int> numbers = take_numbers(rest);
  if (rest.empty()) line.numbers = numbers;
  line.title = rest.empty() ? numbers.size() == 2 : is_title(fields);
  const std::string cells = fields.size() == 1 ? std::string(fields[0]) : single_cells(fields);
  if (rest.empty() || line.title || (is_word(cells) && (fields.size() == 1 || cells == "mn")))
    return line;
  const bool row = has_upper(cells) || is_cells(cells);
  if (is_number(rest.back())) rest = rest.first(rest.size() - 1);
  if (!row && is_board(rest, text, numbers.size() >= 2))
    return {Line::Kind::board,          place.line, std::string(text), false,
            as_rows(rest, text, place), numbers};
  // Capitals are more likely a damaged row than a title, and reading them as one names the damage.
  if (row || (has_upper(text) && !has_lower(text)))
    return {Line::Kind::row, place.line, {}, false, {as_row(fields, text, place)}};
  return line;
}

// What follows a label may be a whole board, or its first row.
Line read_labelled(Line note, std::size_t start, Place place) {
  const std::string_view label(note.text.data(), start);
  const std::string_view rest = std::string_view(note.text).substr(start);
  if (names_result(label) || names_remark(label) || contains_any(rest, {": "})) return note;
  note.leads =
      is_heading(label) || contains_any(label, {"row", "Row", "```", "입력", "보드", "예"});
  place.column += character_count(label);
  Line after = without_indent(rest).starts_with("```") ? Line() : classify(rest, place);
  if (after.kind == Line::Kind::row && !(label == "```" && has_lower(rest))) note.rows = after.rows;
  if (after.kind != Line::Kind::board || !contains_any(rest, {"/", "\"", ","})) return note;
  // Two signs of three, since "BFS/DFS" has one.
  const bool long_one = after.rows.size() > 2 && !has_lower(rest);
  return int{note.leads} + int{long_one} + int{is_rectangle(after.rows)} > 1 ? after : note;
}

}  // namespace

bool names_result(std::string_view name) {
  return contains_any(in_lower_case(name),
                      {"final", "expect", "after", "answer", "output", "result"});
}

bool names_remark(std::string_view name) {
  return contains_any(in_lower_case(name), {"name", "title", "tags", "labels", "colo"});
}

bool starts_comment(std::string_view text) {
  if (!text.starts_with('#')) return text.starts_with("//");
  const std::vector<std::string_view> fields = split(text);
  if (fields.size() == 1 || is_cells(single_cells(fields)))
    return !is_cells(fields[0]) && !has_upper(text);
  // What is left is a sentence, or rows side by side such as #A/BA.
  return contains_any(text, {" ", "\t"}) && (has_lower(text) || !could_be_rows(fields));
}

Draft rows_in(std::string_view text, Place place, bool several) {
  const std::vector<std::string_view> fields = split(text);
  if (fields.empty()) return {{"", place}};
  if (several && single_cells(fields).empty()) return as_rows(fields, text, place);
  return {as_row(fields, text, place)};
}

Line classify(std::string_view text, Place place) {
  const long number = place.line;
  std::string_view start = without_indent(text);
  if (starts_comment(start)) return {Line::Kind::comment, number};
  if (start.starts_with("```"))
    return read_labelled({Line::Kind::note, number, std::string(start), true}, 3, place);
  // A '#' after a row starts a comment only before words: alone, or among cells, it is a cell.
  start = start.substr(0, std::min(start.find(" //"), start.find("\t//")));
  const std::size_t hash = std::min(start.find(" #"), start.find("\t#"));
  const std::string_view tail = start.substr(std::min(hash, start.size() - 1) + 1);
  const bool numbered = tail.size() > 1 && is_digit(tail[1]) && contains_any(tail, {": "});
  if (starts_comment(tail) && !numbered) start = start.substr(0, hash);  // Unlike "Case #1: ".
  // A bullet of YAML or Markdown, or the mark of a quotation.
  const std::size_t bullet = prefix_length(start, {"- ", "* ", "> "});
  const char* const first = bullet != 0 ? start.data() + bullet : text.data();
  place.column += character_count({text.data(), first});
  text = {first, start.data() + start.size()};

  if (is_ruler(text)) return {split(text).empty() ? Line::Kind::blank : Line::Kind::ruler, number};
  const bool statement = contains_any(text, {"="}) && has_lower(text);
  Line line = contains_any(text, {"[", "{", "(", "=", "/*"})
                  ? Line{Line::Kind::code, number, std::string(text), statement}
                  : read_words(text, place);
  if (line.rows.empty() && std::ranges::all_of(without_indent(text), is_sign))
    line.kind = Line::Kind::signs;
  const std::size_t colon =
      line.kind == Line::Kind::note ? text.find(": ") : std::string_view::npos;
  return colon < text.size() ? read_labelled(std::move(line), colon + 2, place) : line;
}

bool has_row_like(const Line& note, std::string_view row) {
  return !note.rows.empty() && note.rows[0].cells.size() == row.size() &&
         has_lower(note.rows[0].cells) == has_lower(row) && !is_heading(note.rows[0].cells);
}

HiddenRows rows_within(const Line& line) {
  HiddenRows found;
  if (names_result(line.text.substr(0, line.text.find_first_of(":=(") + 1))) return found;
  // In lower case any word could be a row, so it takes brackets, or a sign after the first word.
  const std::vector<std::string_view> written = split(line.text);
  const bool noted = written.size() > 1 && !is_cell(written[1][0]) && !is_number(written[1]) &&
                     !contains_any(line.text, {"="});
  std::string words = line.text;
  for (char& c : words) c = is_one_of(c, "()[]{}<>=:*-") ? ' ' : c;
  std::size_t width = 0;  // Of the row before.
  std::size_t run = 0;    // Single cells, or rows with slashes between.
  for (bool first = true; const std::string_view word : split(words)) {
    const std::string_view before(line.text.data(), word.data() - words.data());
    const bool marked = (first && noted) || before.ends_with("(\"") || before == "[";
    const bool row =
        is_cells(word) && !is_heading(word) && (!has_lower(word) || (marked && !has_upper(word)));
    run = row && word.size() == width && (width == 1 || before.ends_with('/')) ? run + 1 : 1;
    width = row ? word.size() : 0;
    if (width > 1) found.side_by_side = std::max(found.side_by_side, run);
    if (width > 1 || first || run > 1) found.widths.insert(width == 1 ? run : width);
    first = false;
  }
  return found;
}

void require_apart(const Line& skipped, std::string_view row, bool touching) {
  if (rows_within(skipped).widths.contains(row.size()) || has_row_like(skipped, row))
    refuse(skipped.number,
           "may have a row beside other text; part them, or start a note with '# '");
  if (!touching || skipped.title) return;
  const std::vector<std::string_view> fields = split(skipped.text);
  long excess = -std::ssize(row);
  for (const std::string_view field : fields) excess += character_count(field);
  const bool lower_case = has_lower(row) && has_lower(skipped.text) && !has_upper(skipped.text);
  if (lower_case
          ? std::abs(excess) <= 1 || (fields[0].size() == row.size() && !is_heading(fields.back()))
          : excess == 0 && row.size() > 2)
    refuse(skipped.number, "could be a title or a damaged row; mend it, or start it with '# '");
}

void require_apart(const Line& skipped, const Line& skipped_below) {
  for (const std::size_t width : rows_within(skipped_below).widths) {
    if (width > 1) require_apart(skipped, std::string(width, 'A'), false);
  }
}

}  // namespace friends4::text
