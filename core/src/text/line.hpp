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
  Draft rows = {};                ///< A title or a note may have a row after its label.
  std::vector<int> numbers = {};  ///< The line starts with these numbers.

  [[nodiscard]] bool is_board() const { return form == Form::one_line_board; }
  /// Returns the role of the words before its first ':', '=' or '('.
  [[nodiscard]] Role label() const {
    return role_of(text.substr(0, text.find_first_of(":=(") + 1));
  }
};

/// Returns the fields that stand between spaces, commas, semicolons, bars, slashes and quotes.
std::vector<std::string_view> split(std::string_view text);

Line read_line(std::string_view text, Place place);
bool is_comment(std::string_view text);

/// Reads one row, such as "ABC", "A B C" or "A;B;C". If there may be `several`, "ABC/DEF" is two.
Draft rows_in(std::string_view text, Place place, bool several);

/// Returns the role of the heading that is in force after the line, given the one before it.
Role heading_after(const Line& line, Role before);

}  // namespace friends4::text
