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

// Joins the fields. Returns "" unless there is one field, or each is a single character.
std::string cells_of(Fields fields) {
  std::string cells;
  for (const std::string_view field : fields) {
    if (fields.size() > 1 && field.size() != 1 && character_count(field) != 1) return {};
    cells += field;
  }
  return cells;
}

bool could_be_rows(Fields fields) {
  return std::ranges::all_of(fields, [&](std::string_view field) {
    return is_cells(field) && field.size() == fields[0].size();
  });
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

// Makes a row of each field. `text` starts at `place`.
Draft read_rows(Fields fields, std::string_view text, Place place) {
  Draft rows;
  for (const char* counted = text.data(); const std::string_view field : fields) {
    place.column += character_count({std::exchange(counted, field.data()), field.data()});
    rows.push_back({std::string(field), place});
  }
  return rows;
}

// Reads "ABC", "A B C" or "A;;C". Fields of any other kind stay as written, for an error to name.
Row read_row(Fields fields, std::string_view text, Place place) {
  Row row{cells_of(fields), place, true};
  if (character_count(row.cells) != std::ssize(fields)) {
    const std::string_view all(fields[0].data(), fields.back().data() + fields.back().size());
    return read_rows({&all, 1}, text, place)[0];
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

bool is_ruler(Fields fields, std::string_view text) {
  const std::size_t shortest = contains_any(text, {"|"}) ? 1 : 3;
  return std::ranges::all_of(fields, [&](std::string_view field) {
    return field.size() >= shortest && field.find_first_not_of("-=_*~+:") == std::string_view::npos;
  });
}

bool is_signs(Fields fields, std::string_view text) {
  return std::ranges::none_of(fields, is_cells) &&
         std::ranges::none_of(without_indent(text), [](char c) {
           return is_letter(c) || is_digit(c) || is_continuation(c) || is_one_of(c, "[]{}()");
         });
}

// A title has a colon, starts like a sentence, or has a known label, as "TEST DATA" does.
bool is_title(Fields words, std::string_view text, bool sized) {
  const std::string_view first = words[0];
  if (first.ends_with(':') && (has_lower(first) || !has_upper(first))) return true;
  if (words.back().ends_with(':')) return words.size() > 1;
  if (is_upper(first[0]) && !has_upper(first.substr(1)) && has_lower(text))
    return cells_of(words).empty() || is_known(first);
  const bool two_words = words.size() == 2 && !contains_any(text, {"/", ",", ";", "\""});
  return !sized && (two_words || !could_be_rows(words)) && is_known(text);
}

// "Level" and "input" are words, but "Aab" is a row that has a colour in both cases.
bool is_word(std::string_view word) {
  const bool capitalised = word.size() > 2 && is_upper(word[0]) && is_lower(word[1]) &&
                           !has_upper(word.substr(1)) && !is_one_of(to_lower(word[0]), word);
  return capitalised || word.ends_with(':') || (has_lower(word) && is_known(word));
}

// In lower case its rows could be a sentence, so there it takes slashes or quotes, or a size.
bool is_one_line_board(Fields rows, std::string_view text, bool sized) {
  const bool marked = sized || contains_any(text, {"/", "\""});
  return rows.size() >= (sized ? 1 : 2) && std::ranges::any_of(rows, is_cells) &&
         (std::ranges::none_of(rows, has_lower) || (marked && !has_upper(text)));
}

// `words` are the fields between the numbers at the start and an answer at the end.
Form form_of(std::string_view text, Fields fields, Fields words, bool sized) {
  const std::string cells = cells_of(fields);
  if (fields.empty()) return Form::blank;
  if (is_ruler(fields, text)) return Form::ruler;
  if (is_signs(fields, text)) return Form::signs;
  if (contains_any(text, {"[", "{", "(", "=", "/*"})) return Form::code;
  if (words.empty()) return Form::numbers;
  if (is_title({words.begin(), fields.end()}, text, sized)) return Form::title;
  if (cells == "mn" || (fields.size() == 1 && is_word(cells))) return Form::note;
  // Text with a capital may be a damaged row, and reading it as a row names the damage.
  if (has_upper(cells) || is_cells(cells)) return Form::row;
  if (is_one_line_board(words, text, sized)) return Form::one_line_board;
  return has_upper(text) && !has_lower(text) ? Form::row : Form::note;
}

// What follows a label, from `start` on, may be a whole board or its first row.
Line read_label(Line note, std::size_t start, Place place) {
  const std::string_view label(note.text.data(), start);
  const std::string_view rest = std::string_view(note.text).substr(start);
  if (contains_any(rest, {": "}) || without_indent(rest).starts_with("```")) return note;
  place.column += character_count(label);
  Line after = read_line(rest, place);
  const bool fence = label == "```";
  if (after.form == Form::row && !(fence && has_lower(rest))) note.rows = after.rows;
  const Role role = fence ? Role::input : role_of(label);
  if (after.form != Form::one_line_board || role >= Role::remark) return note;
  const bool rectangle = is_rectangle(after.rows);
  if (role == Role::input && rectangle && !has_lower(rest)) return after;
  // "Good one: BFS/DFS" stays a note. It takes a known label or three rows to make that a board.
  const bool known = role != Role::none;
  const bool many_rows = after.rows.size() > 2 && !has_lower(rest);
  const bool is_board = rectangle ? known || many_rows : known && many_rows;
  return is_board && contains_any(rest, {"/", "\"", ","}) ? after : note;
}

// A '#' after a row starts a comment only before words: alone, or among cells, it is a cell.
std::string_view without_comment(std::string_view text) {
  text = text.substr(0, std::min(text.find(" //"), text.find("\t//")));
  const std::size_t hash = std::min(text.find(" #"), text.find("\t#"));
  const std::string_view tail = text.substr(std::min(hash, text.size() - 1) + 1);
  // In "Case #1: " it is part of a label.
  const bool numbered = tail.size() > 1 && is_digit(tail[1]) && contains_any(tail, {": "});
  return is_comment(tail) && !numbered ? text.substr(0, hash) : text;
}

}  // namespace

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

bool is_comment(std::string_view text) {
  if (!text.starts_with('#')) return text.starts_with("//");
  const std::vector<std::string_view> fields = split(text);
  if (fields.size() == 1 || is_cells(cells_of(fields)))
    return !is_cells(fields[0]) && !has_upper(text);
  // What is left is a sentence, or rows side by side such as #A/BA.
  return contains_any(text, {" ", "\t"}) && (has_lower(text) || !could_be_rows(fields));
}

Draft rows_in(std::string_view text, Place place, bool several) {
  const std::vector<std::string_view> fields = split(text);
  if (fields.empty()) return {{"", place}};
  if (several && cells_of(fields).empty()) return read_rows(fields, text, place);
  return {read_row(fields, text, place)};
}

Role heading_after(const Line& line, Role before) {
  // A remark heads only the items of a list, such as "- BFS" under "tags:".
  if (line.form >= Form::row) return before == Role::remark && !line.bulleted ? Role::none : before;
  const Role role = role_of(line.text);
  if (line.form <= Form::signs && role == Role::none) return before;  // So most comments leave it.
  const bool item = line.bulleted && !contains_any(line.text, {":"});
  const bool size = line.form == Form::numbers && line.numbers.size() == 2;
  if (item || size || line.text.starts_with("```")) return before;
  const std::vector<std::string_view> words = split(line.text);
  if (words.back().ends_with(':'))
    return role != Role::remark || words.size() == 1 ? role : Role::none;
  // A label with a value, as in "Output: 4", says nothing of the lines below it.
  const bool has_value = line.text.find_first_of(":=0123456789") != std::string::npos;
  return has_value || role == Role::remark ? Role::none : role;
}

Line read_line(std::string_view text, Place place) {
  std::string_view start = without_indent(text);
  if (is_comment(start)) return {Form::comment, place.line, std::string(start)};
  if (start.starts_with("```"))
    return read_label({Form::title, place.line, std::string(start)}, 3, place);
  start = without_comment(start);
  const std::size_t bullet = prefix_length(start, {"- ", "* ", "> "});
  const char* const first = bullet != 0 ? start.data() + bullet : text.data();
  place.column += character_count({text.data(), first});
  text = {first, start.data() + start.size()};

  const std::vector<std::string_view> fields = split(text);
  Fields words = fields;
  Line line{Form::blank, place.line, std::string(text), bullet != 0, {}, take_numbers(words)};
  if (!words.empty() && is_number(words.back())) words = words.first(words.size() - 1);
  line.form = form_of(text, fields, words, line.numbers.size() >= 2);
  if (line.form == Form::row) line.rows.push_back(read_row(fields, text, place));
  if (line.is_board()) line.rows = read_rows(words, text, place);
  const bool labelled =
      (line.form == Form::title || line.form == Form::note) && contains_any(text, {": "});
  return labelled ? read_label(std::move(line), text.find(": ") + 2, place) : line;
}

}  // namespace friends4::text
