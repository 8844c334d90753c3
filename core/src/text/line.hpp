// What a line without brackets is.
#pragma once

#include <set>
#include <string_view>
#include <vector>

#include "draft.hpp"

namespace friends4::text {

struct Field {
  std::string_view text;
  long column = 1;
};

/// The pieces between spaces, quotes and , ; | /
std::vector<Field> split_fields(std::string_view text, long first_column = 1);

/// The cells of "ABC", "A B C" or "A;B;C". `fields` are those of `text`, and there is at least one.
WrittenRow read_row(std::string_view text, const std::vector<Field>& fields);

struct Line {
  enum class Kind {
    blank,
    ruler,    ///< Such as the borders of a table.
    comment,  ///< Starts with # or //.
    title,    ///< Surely not a row.
    prose,    ///< Probably not a row, though it could be a damaged one.
    numbers,
    row,
    board,  ///< All its rows on one line.
    code,   ///< Has brackets or assignments.
  };

  Kind kind = Kind::blank;
  std::string_view text;  ///< Without its comment.
  std::vector<Field> fields;
  std::vector<int> numbers;  ///< Those that the line starts with.
  std::optional<WrittenRow> labelled_row;
};

Line classify(std::string_view text);

/// A line that was passed over. That stands only if it cannot be part of a board beside it.
class Aside {
 public:
  Aside(const Line& line, long number);

  /// These throw InvalidBoard. A row that is not `touching` has blank lines between.
  void require_unlike(std::string_view row, bool touching = true) const;
  void require_unlike(const Aside& below) const;

  [[nodiscard]] long line() const { return line_; }
  /// With only signs, it says nothing that would part two boards.
  [[nodiscard]] bool wordless() const { return wordless_; }
  [[nodiscard]] const std::optional<WrittenRow>& labelled_row() const { return labelled_row_; }

 private:
  long line_;
  std::optional<WrittenRow> labelled_row_;
  long width_ = 0;
  bool lower_case_ = false;
  bool wordless_ = false;
  std::set<std::size_t> row_widths_;  // Of its words that could be rows.
};

/// Whether `text` starts with # or // in a way that no row would.
bool starts_comment(std::string_view text);

}  // namespace friends4::text
