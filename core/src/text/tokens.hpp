// Splits program text into tokens.
#pragma once

#include "source.hpp"

namespace friends4::text {

struct Token {
  /// An `assignment` is ':' or '='. A `callee` is a word directly before a bracket, as in f( or a[.
  enum Kind { text_end, line_end, open, close, assignment, callee, word, number, string };

  Kind kind = text_end;
  Place place;
  std::string text = {};
  char symbol = 0;  ///< This is the bracket itself, or a string's kind of quote.

  [[nodiscard]] bool ends_line() const { return kind == line_end || kind == text_end; }
  [[nodiscard]] bool is_value() const { return kind >= word; }  ///< A word, a number or a string.

  /// Tells whether the word repeats or joins lists, as in `4 * [...]`, `[...] + b` or `.fill(...)`.
  [[nodiscard]] bool is_operator() const {
    if (kind != word && kind != callee) return false;
    // Markdown's **bold** and the name C++ only look like operators.
    if (prefix_length(text, {"**", "C++", "c++"}) != 0 || text.ends_with("**")) return false;
    return is_one_of(text.front(), "*+") || is_one_of(text.back(), "*+") ||
           contains_any(text + '(', {".fill(", ".nCopies(", ".concat(", ".repeat("});
  }
};

/// Returns the next token after any spaces, commas and comments.
Token next_token(Source& source);

}  // namespace friends4::text
