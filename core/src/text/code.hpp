// Boards in program text: lists of rows or of cells, in any brackets, within calls, assignments,
// objects and tables. Any list of rows is a board, whatever stands round it.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "draft.hpp"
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

class CodeReader {
 public:
  /// `clues` carries sizes from the lines before, and on to the lines after.
  CodeReader(Source& source, SizeClues& clues);

  /// Reads up to the next board. Nothing at the end of the line that closes every bracket.
  std::optional<Board> next();

  /// A lone list of characters, such as ['A', 'B'], which is one row of a board.
  std::optional<WrittenRow> take_row() { return std::exchange(row_, std::nullopt); }

 private:
  /// What stands within one pair of brackets.
  struct Frame {
    char bracket = 0;
    long line = 0;
    bool subscript = false;
    std::string key;       // Its name in the frame round it.
    std::string next_key;  // The name before the latest ':' or '='.
    bool has_keys = false;
    bool has_boards = false;
    std::vector<Token> items = {};
    SizeClues clues = {};
    Draft matrix = Draft();          // Rows from lists of single cells.
    std::optional<Draft> held = {};  // A named board, waiting for an m and n that may follow it.
    std::vector<std::vector<Token>> others = {};   // Lists whose names say nothing.
    std::vector<std::vector<Token>> results = {};  // Lists with names such as "final".
  };

  void take(Token token);
  void take_value(Token token);
  void close(const Token& token);
  void take_list(Frame list);
  [[nodiscard]] bool is_one_row(const Frame& list, const Frame& outer) const;
  void take_board(Draft draft, const std::string& key);
  void flush(Frame& frame);
  void emit(Draft draft);

  Source& source_;
  SizeClues& outer_clues_;
  std::vector<Frame> frames_;
  std::optional<Token> value_;  // Kept back, because a ':' or '=' after it makes it a name.
  std::deque<Board> ready_;
  std::optional<WrittenRow> row_;
  bool finished_ = false;
};

}  // namespace friends4::text
