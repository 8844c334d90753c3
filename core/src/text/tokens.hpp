// The tokens of program text, in no language in particular.
#pragma once

#include <string>

#include "source.hpp"

namespace friends4::text {

struct Token {
  enum class Kind { end_of_line, end_of_text, open, close, assignment, string, word, number };

  Kind kind = Kind::end_of_text;
  std::string text;
  Place place;
  bool glued = false;  ///< Follows the token before it with nothing between, as in `board[i]`.
  char quote = 0;      ///< '\'' for a string in single quotes.
};

/// Passes spaces, commas and comments.
Token next_token(Source& source);

}  // namespace friends4::text
