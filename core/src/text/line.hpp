// One line, seen alone: line.cpp finds its form, and passing.cpp whether it may be passed over.
#pragma once

#include <span>

#include "draft.hpp"
#include "labels.hpp"

namespace friends4::text {

/// The forms of a line, as docs/formats.md names them.
enum class Form { blank, comment, ruler, signs, code, numbers, title, note, row, one_line_board };

struct Line {
  Form form = Form::blank;
  long number = 0;
  std::string text = {};  ///< Without its bullet and its comment.
  bool bulleted = false;
  Draft rows = {};                ///< For a title or a note, the row after its label.
  std::vector<int> numbers = {};  ///< Those that it starts with.

  /// Of the words before its first ':', '=' or '('.
  [[nodiscard]] Role label() const {
    return role_of(text.substr(0, text.find_first_of(":=(") + 1));
  }
};

/// The tokens of a line: what stands between spaces, commas, semicolons, bars, slashes and quotes.
std::vector<std::string_view> split(std::string_view text);

Line read_line(std::string_view text, Place place);
bool is_comment(std::string_view text);

/// One row, as "ABC", "A B C" or "A;B;C". If `several` may be there, also "ABC/DEF".
Draft rows_in(std::string_view text, Place place, bool several);

/// These throw InvalidBoard if `passed` could be part of the board that has this row, or of one
/// with the line below. A row that is not `touching` has blank lines between.
void require_apart(const Line& passed, std::string_view row, bool touching);
void require_apart(const Line& passed, const Line& passed_below);

/// Whether the row after its label would fit above `row`.
bool has_row_like(const Line& note, std::string_view row);

/// Whether two words in a row could be rows of one board, as in "try ABC/DEF".
bool has_rows_within(const Line& line);

}  // namespace friends4::text
