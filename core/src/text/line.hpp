// What a line without brackets is.
#pragma once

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
};

Line classify(std::string_view text);

/// Whether `text` starts with # or // in a way that no row would.
bool starts_comment(std::string_view text);

}  // namespace friends4::text
