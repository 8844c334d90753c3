#include "line.hpp"

#include <span>

namespace friends4::text {
namespace {

using Fields = std::span<const std::string_view>;

std::size_t separator_length(std::string_view text) {
  if (is_cell(text[0])) return 0;
  if (is_one_of(text[0], " ,;|/")) return 1;
  return std::max({space_length(text), quote_length(text), prefix_length(text, {"\\n"})});
}

// Returns "ABC" for the fields of "ABC" or of "A B C", but "" for those of "AB C".
std::string joined_cells(Fields fields) {
  std::string cells;
  for (const std::string_view field : fields) {
    if (fields.size() > 1 && field.size() != 1 && character_count(field) != 1) return {};
    cells += field;
  }
  return cells;
}

bool are_rows_of_one_width(Fields fields) {
  return std::ranges::all_of(fields, [&](std::string_view field) {
    return is_cells(field) && field.size() == fields[0].size();
  });
}

// Removes the leading numbers from `fields`, and returns them. "4x5" counts as 4 and 5.
std::vector<int> take_leading_numbers(Fields& fields) {
  std::vector<int> numbers;
  for (; !fields.empty(); fields = fields.subspan(1)) {
    const std::optional<Size> size = to_size(fields[0]);
    if (!size && !is_number(fields[0])) break;
    numbers.push_back(size ? size->rows : to_number(fields[0]));
    if (size) numbers.push_back(size->columns);
  }
  return numbers;
}

// Makes a row of each field, with its column. The fields lie within `text`, which is at `place`.
Draft row_per_field(Fields fields, std::string_view text, Place place) {
  Draft rows;
  for (const char* previous = text.data(); const std::string_view field : fields) {
    place.column += character_count({std::exchange(previous, field.data()), field.data()});
    rows.push_back({std::string(field), place});
  }
  return rows;
}

// In a spreadsheet or a table, "A;;C" means "A.C". A row without delimiters is returned as it is.
Row insert_empty_cells(Fields fields, std::string_view text, Row row) {
  if (without_indent(text).starts_with('|')) {  // Drop a table's outer bars, as in "|A|B|".
    text.remove_prefix(text.find('|') + 1);
    const std::size_t last_cell = fields.back().data() - text.data();
    if (text.rfind('|') >= last_cell) text = text.substr(0, text.rfind('|'));
  }
  const std::size_t found = text.find_first_of(",;|");
  const char delimiter = found != std::string_view::npos ? text[found] : '\t';
  const long fewest = delimiter == '\t' && fields.size() == 1 ? 2 : 1;  // "\tA" is only indented.
  if (std::ranges::count(text, delimiter) < fewest) return row;
  row.cells.clear();
  for (const std::string_view field : fields) {
    const long delimiters = std::count(text.data(), field.data(), delimiter);
    const long empty_cells = row.cells.empty() ? delimiters : std::max(delimiters - 1, 0L);
    row.cells.append(empty_cells, '.').append(field);
    text.remove_prefix(field.data() - text.data());
  }
  row.trailing_delimiters = std::ranges::count(text, delimiter);
  return row;
}

// Reads "A B C" cell by cell. Other text, like "ABC" or the faulty "AB C", is a row as it stands.
Row read_row(Fields fields, std::string_view text, Place place) {
  if (std::string cells = joined_cells(fields); character_count(cells) == std::ssize(fields))
    return insert_empty_cells(fields, text, {std::move(cells), place, /*separated=*/true});
  const std::string_view trimmed(fields[0].data(), fields.back().data() + fields.back().size());
  return row_per_field({&trimmed, 1}, text, place)[0];
}

bool is_ruler(Fields fields, std::string_view text) {
  const std::size_t shortest = contains_any(text, {"|"}) ? 1 : 3;  // As in "|-|-|" and "---".
  return std::ranges::all_of(fields, [&](std::string_view field) {
    return field.size() >= shortest && field.find_first_not_of("-=_*~+:") == std::string_view::npos;
  });
}

// Signs are ASCII punctuation alone, such as "???". Brackets do not count, nor do cells like "..".
bool is_signs(Fields fields, std::string_view text) {
  return std::ranges::none_of(fields, is_cells) &&
         std::ranges::none_of(without_indent(text), [](char c) {
           return is_letter(c) || is_digit(c) || is_continuation(c) || is_one_of(c, "[]{}()");
         });
}

// A title has a colon, starts like a sentence, or has a label word, as "TEST DATA" does.
bool is_title(Fields words, std::string_view text, bool has_size) {
  const std::string_view first = words[0];
  if (first.ends_with(':') && (has_lower(first) || !has_upper(first))) return true;  // "Note: ..."
  if (words.back().ends_with(':')) return words.size() > 1;  // "ABC:" alone may be a damaged row.
  if (is_upper(first[0]) && !has_upper(first.substr(1)) && has_lower(text))
    return joined_cells(words).empty() || has_label_word(first);  // "Aab" and "A a b" may be rows.
  const bool two_words = words.size() == 2 && !contains_any(text, {"/", ",", ";", "\""});
  return !has_size && (two_words || !are_rows_of_one_width(words)) && has_label_word(text);
}

// "Level" and "input" are words. "Aab" is taken for a row that has one colour in both cases.
bool looks_like_word(std::string_view word) {
  const bool capitalised = word.size() > 2 && is_upper(word[0]) && is_lower(word[1]) &&
                           !has_upper(word.substr(1)) && !is_one_of(to_lower(word[0]), word);
  return capitalised || word.ends_with(':') || (has_lower(word) && has_label_word(word));
}

// "AB CD" is a board. "ab cd" could be a sentence, so lower case needs slashes, quotes or a size.
bool looks_like_one_line_board(Fields rows, std::string_view text, bool has_size) {
  const bool allows_lower_case = has_size || contains_any(text, {"/", "\""});
  return rows.size() >= (has_size ? 1 : 2) && std::ranges::any_of(rows, is_cells) &&
         (std::ranges::none_of(rows, has_lower) || (allows_lower_case && !has_upper(text)));
}

// Returns the first form that fits. `words` is `fields` without a leading size or a final answer.
Form form_of(std::string_view text, Fields fields, Fields words, bool has_size) {
  const std::string cells = joined_cells(fields);
  if (fields.empty()) return Form::blank;
  if (is_ruler(fields, text)) return Form::ruler;
  if (is_signs(fields, text)) return Form::signs;
  if (contains_any(text, {"[", "{", "(", "=", "/*"})) return Form::code;
  if (words.empty()) return Form::numbers;
  if (is_title({words.begin(), fields.end()}, text, has_size)) return Form::title;
  if (cells == "mn" || (fields.size() == 1 && looks_like_word(cells))) return Form::note;  // "m n"
  // Text in capitals, such as "A?C", counts as a row, so that an error names the bad character.
  if (has_upper(cells) || is_cells(cells)) return Form::row;
  if (looks_like_one_line_board(words, text, has_size)) return Form::one_line_board;
  return has_upper(text) && !has_lower(text) ? Form::row : Form::note;
}

// Looks for rows after a label or a code fence. "Input: AB/CD" becomes a one-line board, while
// "Input: AB" stays a note, with AB in `rows` since that may be the first row of a board.
Line read_after_label(Line note, std::size_t label_size, Place place) {
  const std::string_view label(note.text.data(), label_size);
  const std::string_view rest = std::string_view(note.text).substr(label_size);
  if (contains_any(rest, {": "}) || without_indent(rest).starts_with("```")) return note;
  place.column += character_count(label);
  Line value = read_line(rest, place);
  const bool is_fence = label == "```";  // Lower case after it names a language, as in ```text.
  if (value.form == Form::row && !(is_fence && has_lower(rest))) note.rows = value.rows;
  const Role role = is_fence ? Role::input : role_of(label);
  if (!value.is_one_line_board() || is_remark_or_result(role)) return note;
  if (role == Role::input && is_rectangle(value.rows) && !has_lower(rest)) return value;
  // Other boards need punctuation and two of three hints, so "Good one: BFS/DFS" stays a note.
  const bool many_rows = value.rows.size() > 2 && !has_lower(rest);
  const int hints = int{is_rectangle(value.rows)} + int{role != Role::none} + int{many_rows};
  return hints >= 2 && contains_any(rest, {"/", "\"", ","}) ? value : note;
}

// Cuts off a trailing "// note" or "# note". In "A # B" the '#' is an empty cell, and stays.
std::string_view without_comment(std::string_view text) {
  text = text.substr(0, std::min(text.find(" //"), text.find("\t//")));
  const std::size_t hash = std::min(text.find(" #"), text.find("\t#"));
  const std::string_view tail = hash == std::string_view::npos ? "" : text.substr(hash + 1);
  const bool is_case_number = tail.size() > 1 && is_digit(tail[1]) && contains_any(tail, {": "});
  return is_comment(tail) && !is_case_number ? text.substr(0, hash) : text;  // Keep "Case #1: ".
}

}  // namespace

std::vector<std::string_view> split_fields(std::string_view text) {
  std::vector<std::string_view> fields;
  fields.reserve(32);
  for (std::size_t length = 0; !text.empty(); text.remove_prefix(length)) {
    if ((length = separator_length(text)) != 0) continue;
    while (length < text.size() && separator_length(text.substr(length)) == 0) ++length;
    fields.push_back(text.substr(0, length));
  }
  return fields;
}

// "# note" and "#1" are comments. But '#' is also an empty cell: "#AB", "# A B", "#A/BA" are rows.
bool is_comment(std::string_view text) {
  if (!text.starts_with('#')) return text.starts_with("//");
  const std::vector<std::string_view> fields = split_fields(text);
  const bool could_be_one_row = fields.size() == 1 || is_cells(joined_cells(fields));
  if (could_be_one_row) return !is_cells(fields[0]) && !has_upper(text);
  return contains_any(text, {" ", "\t"}) && (has_lower(text) || !are_rows_of_one_width(fields));
}

Draft rows_in_string(std::string_view text, Place place, bool may_split) {
  const std::vector<std::string_view> fields = split_fields(text);
  if (fields.empty()) return {{"", place}};
  if (may_split && joined_cells(fields).empty()) return row_per_field(fields, text, place);
  return {read_row(fields, text, place)};
}

Role heading_role_after(const Line& line, Role role_above) {
  if (line.form == Form::row || line.is_one_line_board())  // "tags:" covers only bullets.
    return role_above == Role::remark && !line.bulleted ? Role::none : role_above;
  const Role role = role_of(line.text);
  // Blanks, rulers, signs, comments without a label, list items, sizes and fences change nothing.
  if (line.form <= Form::signs && role == Role::none) return role_above;
  const bool is_item = line.bulleted && !contains_any(line.text, {":"});
  if (is_item || line.is_size() || line.text.starts_with("```")) return role_above;
  const std::vector<std::string_view> words = split_fields(line.text);
  if (role == Role::remark) return words.size() == 1 && words[0].ends_with(':') ? role : Role::none;
  // A label with a value, as in "Output: 4", says nothing of the lines below it.
  const bool has_value = line.text.find_first_of(":=0123456789") != std::string::npos;
  return words.back().ends_with(':') || !has_value ? role : Role::none;
}

// Classifies one line, and reads any rows in it, also those after a label or a code fence.
Line read_line(std::string_view text, Place place) {
  std::string_view body = without_indent(text);
  if (is_comment(body)) return {Form::comment, place.line, std::string(body)};
  if (body.starts_with("```"))
    return read_after_label({Form::title, place.line, std::string(body)}, /*label_size=*/3, place);
  body = without_comment(body);
  // Drop a bullet. Without one, keep the indent: leading tabs may be a spreadsheet's empty cells.
  const std::size_t bullet = prefix_length(body, {"- ", "* ", "> "});
  const char* const first = bullet != 0 ? body.data() + bullet : text.data();
  place.column += character_count({text.data(), first});
  text = {first, body.data() + body.size()};

  const std::vector<std::string_view> fields = split_fields(text);
  Fields words = fields;  // Of "2 2 AB CD 0" this keeps AB and CD, without the size and the answer.
  Line line{.number = place.line, .text = std::string(text), .bulleted = bullet != 0};
  line.numbers = take_leading_numbers(words);
  if (!words.empty() && is_number(words.back())) words = words.first(words.size() - 1);
  line.form = form_of(text, fields, words, /*has_size=*/line.numbers.size() >= 2);
  if (line.form == Form::row) line.rows.push_back(read_row(fields, text, place));
  if (line.is_one_line_board()) line.rows = row_per_field(words, text, place);
  if (!line.is_prose() || !contains_any(text, {": "})) return line;
  return read_after_label(std::move(line), /*label_size=*/text.find(": ") + 2, place);
}

}  // namespace friends4::text
