// One line, seen alone: its fields, its form and its label.
#pragma once

#include "draft.hpp"
#include "labels.hpp"

namespace friends4::text {

/// These are the forms of a line, as CONTRIBUTING.md lists them.
enum class Form { blank, comment, ruler, signs, code, numbers, title, note, row, one_line_board };
inline constexpr std::string_view form_names[]{"blank",   "comment", "ruler", "signs", "code",
                                               "numbers", "title",   "note",  "row",   "board"};

struct Line {
  Form form = Form::blank;
  long number = 0;
  std::string text = {};  ///< Its bullet and its comment are left out.
  bool bulleted = false;
  Draft rows = {};  ///< Its row or its board. A title or a note may have a row too: "Input: ABC".
  std::vector<int> numbers = {};  ///< The line starts with these numbers.

  [[nodiscard]] bool is_one_line_board() const { return form == Form::one_line_board; }
  [[nodiscard]] bool is_prose() const { return form == Form::title || form == Form::note; }
  [[nodiscard]] bool is_size() const { return form == Form::numbers && numbers.size() == 2; }
  /// Returns the role of the words before its first ':', '=' or '('.
  [[nodiscard]] Role label_role() const {
    return role_of(text.substr(0, text.find_first_of(":=(") + 1));
  }
};

/// Returns the fields that stand between spaces, commas, semicolons, bars, slashes and quotes.
std::vector<std::string_view> split_fields(std::string_view text);

Line read_line(std::string_view text, Place place);
bool is_comment(std::string_view text);

/// Reads a string from code as a row, such as "ABC" or "A B C". With `may_split`, "ABC/DEF" is two.
Draft rows_in_string(std::string_view text, Place place, bool may_split);

/// Returns the role of the rows below `line`. A title such as "Output:" replaces `role_above`.
Role heading_role_after(const Line& line, Role role_above);

}  // namespace friends4::text
