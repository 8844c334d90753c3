#include "line.hpp"

#include <array>

#include "characters.hpp"

namespace friends4::text {
namespace {

using Kind = Line::Kind;

std::size_t separator_length(std::string_view text) {
  if (is_cell(text[0])) return 0;
  if (is_one_of(text[0], ",;|/")) return 1;
  return std::max({space_length(text), quote_length(text), prefix_length(text, {"\\n"})});
}

// A '#' after a row starts a comment only before words: alone, or among cells, it is an empty cell.
std::string_view without_trailing_comment(std::string_view text) {
  text = text.substr(0, std::min(text.find(" //"), text.find("\t//")));
  const std::size_t hash = std::min(text.find(" #"), text.find("\t#"));
  return hash != std::string_view::npos && starts_comment(text.substr(hash + 1))
             ? text.substr(0, hash)
             : text;
}

// Empty unless there are two or more fields, each a single character.
std::string join_single_cells(const std::vector<Field>& fields) {
  std::string cells;
  for (const Field& field : fields) {
    if (fields.size() < 2 || character_count(field.text) != 1) return {};
    cells += field.text;
  }
  return cells;
}

bool is_heading_word(std::string_view word) {
  const std::string lower =
      in_lower_case(word.substr(0, std::ranges::find_if_not(word, is_letter) - word.begin()));
  constexpr std::array headings{"answer", "board", "case",   "example", "expected", "grid",
                                "input",  "map",   "output", "sample",  "test",     "title"};
  return std::ranges::count(headings, lower) != 0;
}

bool is_capitalised(std::string_view word) {
  return word.size() > 2 && is_upper(word[0]) && is_lower(word[1]) && is_lower(word[2]) &&
         !has_upper(word.substr(1));
}

bool could_be_rows(const std::vector<Field>& fields) {
  return std::ranges::all_of(fields, [&](const Field& field) {
    return is_cells(field.text) && field.text.size() == fields.front().text.size();
  });
}

// "4x5" and "4,5" state a size as "4 5" does.
std::size_t take_numbers(Line& line) {
  std::size_t taken = 0;
  for (const Field& field : line.fields) {
    const std::size_t cross = field.text.find_first_of("xX");
    if (is_number(field.text)) {
      line.numbers.push_back(to_number(field.text));
    } else if (cross != std::string_view::npos && is_number(field.text.substr(0, cross)) &&
               is_number(field.text.substr(cross + 1))) {
      line.numbers.push_back(to_number(field.text.substr(0, cross)));
      line.numbers.push_back(to_number(field.text.substr(cross + 1)));
    } else {
      break;
    }
    ++taken;
  }
  return taken;
}

// Rows side by side, perhaps between a size and an answer. In lower case they could be a sentence,
// so there it takes slashes or quotes, or a size.
bool take_rows(Line& line, std::size_t first, std::string_view text) {
  std::vector<Field> rows(line.fields.begin() + static_cast<long>(first), line.fields.end());
  if (is_number(rows.back().text)) rows.pop_back();
  const bool sized = line.numbers.size() >= 2;
  if (rows.size() < (sized ? 1 : 2)) return false;
  const bool lower =
      std::ranges::any_of(rows, [](const Field& row) { return has_lower(row.text); });
  if (lower &&
      (has_upper(text) || (!sized && text.find_first_of("/\"") == std::string_view::npos))) {
    return false;
  }
  if (!std::ranges::any_of(rows, [](const Field& row) { return is_cells(row.text); })) return false;
  line.fields = std::move(rows);
  return true;
}

Kind kind_of_words(Line& line, std::string_view text) {
  const std::string_view first = line.fields.front().text;
  const bool alone = line.fields.size() == 1;
  const std::size_t numbers = take_numbers(line);
  if (numbers == line.fields.size()) return Kind::numbers;
  const bool labelled = line.fields.back().text.ends_with(':');
  if (labelled && (has_lower(text) || !alone || !has_upper(text))) return Kind::title;
  if (is_heading_word(first) && (is_capitalised(first) || !could_be_rows(line.fields)))
    return Kind::title;
  if (is_capitalised(first) && !alone) return Kind::title;
  const auto names_boards = [](const Field& field) { return in_lower_case(field.text) == "board"; };
  if (std::ranges::any_of(line.fields, names_boards) && numbers == 0 && !could_be_rows(line.fields))
    return Kind::title;
  const bool both_cases =
      first.find(static_cast<char>(first[0] | ('a' - 'A'))) != std::string_view::npos;
  if (labelled || (is_capitalised(first) && !both_cases) ||
      (alone && has_lower(first) && is_heading_word(first))) {
    return Kind::prose;
  }
  const std::string cells = alone ? std::string(first) : join_single_cells(line.fields);
  if (cells == "mn") return Kind::prose;  // The head of a table of sizes.
  if (!cells.empty() && (has_upper(cells) || is_cells(cells))) return Kind::row;
  if (take_rows(line, numbers, text)) return Kind::board;
  // Capitals are more likely a damaged row than a title, and reading them as one names the damage.
  return has_upper(text) && !has_lower(text) ? Kind::row : Kind::prose;
}

}  // namespace

std::vector<Field> split_fields(std::string_view text, long first_column) {
  std::vector<Field> fields;
  for (long column = first_column; !text.empty();) {
    std::size_t length = separator_length(text);
    if (length == 0) {
      while (length < text.size() && separator_length(text.substr(length)) == 0) ++length;
      fields.push_back({text.substr(0, length), column});
    }
    column += character_count(text.substr(0, length));
    text.remove_prefix(length);
  }
  return fields;
}

bool starts_comment(std::string_view text) {
  if (text.starts_with("//")) return true;
  if (!text.starts_with('#')) return false;
  const std::vector<Field> fields = split_fields(text);
  if (fields.size() == 1 || is_cells(join_single_cells(fields))) {
    return !is_cells(fields.front().text) && !has_upper(text);
  }
  // What is left is a sentence, or rows side by side such as #A/BA.
  return text.find_first_of(" \t") != std::string_view::npos &&
         (has_lower(text) || !could_be_rows(fields));
}

WrittenRow read_row(std::string_view text, const std::vector<Field>& fields) {
  const std::string singles = join_single_cells(fields);
  const Field& first = fields.front();
  const bool all_single = !singles.empty() || (fields.size() == 1 && first.text.size() == 1);
  if (!all_single) {
    const std::string_view last = fields.back().text;
    return {.cells = {first.text.data(), last.data() + last.size()}, .column = first.column};
  }
  WrittenRow row{.cells = singles.empty() ? std::string(first.text) : singles, .spaced = true};
  if (without_indent(text).starts_with('|')) {
    text.remove_prefix(text.find('|') + 1);
    if (text.rfind('|') >= static_cast<std::size_t>(fields.back().text.data() - text.data()))
      text = text.substr(0, text.rfind('|'));
  }
  const std::size_t delimiter = text.find_first_of(",;|");
  const char mark = delimiter != std::string_view::npos ? text[delimiter] : '\t';
  // One tab beside one cell is more likely an indent.
  if (std::ranges::count(text, mark) < (mark == '\t' && fields.size() == 1 ? 2 : 1)) return row;

  // A spreadsheet or a table leaves an empty cell blank, so the delimiters count the cells.
  std::string cells;
  const char* counted = text.data();
  for (const Field& field : fields) {
    const long blanks = std::count(counted, field.text.data(), mark) - (cells.empty() ? 0 : 1);
    cells.append(std::max(blanks, 0L), '.').append(field.text);
    counted = field.text.data();
  }
  row.spare = std::count(counted, text.data() + text.size(), mark);
  row.cells = std::move(cells);
  return row;
}

Line classify(std::string_view text) {
  Line line;
  const std::string_view start = without_indent(text);
  if (starts_comment(start) || start.starts_with("```")) {
    line.kind = start[0] == '`' ? Kind::title : Kind::comment;
    return line;
  }
  const std::size_t indent = text.size() - start.size();
  text = text.substr(0, indent + without_trailing_comment(start).size());
  // A bullet of YAML or Markdown, or the mark of a quotation.
  const std::size_t bullet = prefix_length(start, {"- ", "* ", "> "});
  const std::size_t skipped = bullet == 0 ? 0 : std::min(indent + bullet, text.size());
  line.text = text.substr(skipped);
  line.fields = split_fields(line.text, 1 + character_count(text.substr(0, skipped)));
  const auto is_ruler = [&](const Field& field) {
    return field.text.size() >= (contains_any(text, {"|"}) ? 1U : 3U) &&
           field.text.find_first_not_of("-=_*~+:") == std::string_view::npos;
  };
  if (line.fields.empty()) {
    line.kind = Kind::blank;
  } else if (std::ranges::all_of(line.fields, is_ruler)) {
    line.kind = Kind::ruler;
  } else if (text.find_first_of("[{(=") != std::string_view::npos) {
    line.kind = Kind::code;
  } else {
    line.kind = kind_of_words(line, text);
  }
  // What follows a label may be a whole board, or its first row.
  const std::size_t colon = line.text.find(": ");
  if ((line.kind != Kind::title && line.kind != Kind::prose) || colon == std::string_view::npos)
    return line;
  const std::string_view rest = line.text.substr(colon + 2);
  if (names_result(line.text.substr(0, colon)) || contains_any(rest, {": "})) return line;
  Line labelled = classify(rest);
  if (labelled.kind == Kind::row) line.labelled_row = read_row(rest, labelled.fields);
  return labelled.kind == Kind::board && contains_any(rest, {"/", "\"", ","}) &&
                 could_be_rows(labelled.fields) && !has_lower(rest)
             ? labelled
             : line;
}

Aside::Aside(const Line& line, long number) : line_(number), labelled_row_(line.labelled_row) {
  // "4 5" is a size and "m = 4" a statement, however wide the board is.
  const bool statement = contains_any(line.text, {"="}) && has_lower(line.text);
  const bool whole = line.kind != Kind::title && !statement &&
                     !(line.kind == Kind::numbers && line.numbers.size() == 2);
  for (const Field& field : line.fields) width_ += whole ? character_count(field.text) : 0;
  lower_case_ = whole && has_lower(line.text) && !has_upper(line.text);
  wordless_ = std::ranges::none_of(line.text,
                                   [](char c) {
                                     return is_letter(c) || is_digit(c) || is_continuation(c) ||
                                            is_one_of(c, "[]{}()");
                                   }) &&
              whole;
  if (names_result(line.text.substr(0, line.text.find_first_of(":=") + 1))) return;

  std::string words(line.text);
  std::ranges::replace_if(
      words, [](char c) { return is_one_of(c, "()[]{}<>=:*-"); }, ' ');
  const std::vector<Field> fields = split_fields(words);
  std::size_t singles = 0;
  for (const Field& field : fields) {
    const bool first = &field == fields.data();
    // In lower case any word could be a row, so it takes a first word with a sign after it.
    const bool noted = first && !has_upper(field.text) && line.fields.size() > 1 &&
                       !is_cell(line.fields[1].text[0]) && !is_number(line.fields[1].text) &&
                       !statement;
    const bool row = is_cells(field.text) && (noted || !has_lower(field.text)) &&
                     !(first && is_heading_word(field.text));
    singles = row && field.text.size() == 1 ? singles + 1 : 0;
    if (row && (first || field.text.size() > 1)) row_widths_.insert(field.text.size());
    if (singles > 1) row_widths_.insert(singles);
  }
}

void Aside::require_unlike(std::string_view row, bool touching) const {
  const long difference = std::abs(width_ - static_cast<long>(row.size()));
  if (row_widths_.contains(row.size()))
    refuse(line_,
           "may have a row beside other text; give the row a line of its own, or start a note with "
           "'# '");
  if (touching &&
      ((difference == 0 && width_ > 2) || (difference <= 1 && lower_case_ && has_lower(row))))
    refuse(line_, "could be a title or a damaged row; mend it, or start it with '# '");
}

void Aside::require_unlike(const Aside& below) const {
  for (const std::size_t width : below.row_widths_) {
    if (width > 1) require_unlike(std::string(width, 'A'), false);
  }
}

}  // namespace friends4::text
