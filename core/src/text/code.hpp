// Boards in program text: lists of rows or of cells, in any brackets, within calls, assignments,
// objects and tables.
#pragma once

#include <functional>

#include "line.hpp"

namespace friends4::text {

struct Token {
  enum class Kind { end_of_line, end_of_text, open, close, assignment, string, word, number };

  Kind kind = Kind::end_of_text;
  std::string text;
  Place place;
  bool glued = false;  ///< Follows the token before it with nothing between, as in `board[i]`.
  bool double_quoted = false;
};

/// Passes spaces, commas and comments.
Token next_token(Source& source);

class CodeReader {
 public:
  using Found = std::function<void(const Draft& rows, const SizeClues& clues, Role role)>;

  /// `clues` carries sizes from the lines before, and on to the lines after.
  CodeReader(Source& source, SizeClues& clues, Found found)
      : source_(source), outer_clues_(clues), found_(std::move(found)), frames_{{.clues = clues}} {}

  /// Takes one token. False at the end of the line that closes every bracket.
  bool step();

  /// A list of characters alone on its line, such as ['A', 'B'], is one row of a board.
  std::optional<Row> lone_row;

 private:
  /// What a list is, by its name and its looks. Of those in one object, only the last kind is read.
  enum class Rank { words, result, unnamed, named };

  /// What stands within one pair of brackets.
  struct Frame {
    char bracket = 0;
    long line = 0;
    bool subscript = false;
    std::string key = {};       // Its name in the frame round it.
    std::string name = {};      // That, or else the name of that frame.
    std::string next_key = {};  // The name before the latest ':' or '='.
    bool has_keys = false;
    bool has_lists = false;
    SizeClues clues = {};
    std::vector<Token> items = {};
    Draft matrix = {};  // Rows from lists of single cells.
    std::vector<std::pair<Rank, Draft>> lists = {};
    std::optional<Rank> best = {};
    std::string unnamed_key = {};  // That of its lists whose name is no label.
    bool has_rows = false;         // At any depth.
    bool follows_operator = false;
    long first_token = 0;
    long empty_item_line = 0;

    [[nodiscard]] bool is_count_and_row() const;
  };

  void require_not_computed(long line, bool follows_operator) const;
  void require_no_empty_board(const Frame& list);
  void read_value(Token token);
  [[nodiscard]] bool read_size(const Token& number, const std::string& name);
  Frame close_frame(const Token& bracket);
  void read_list(Frame list);
  [[nodiscard]] bool has_written_rows(const Frame& list) const;
  [[nodiscard]] bool is_tag(const Frame& list) const;
  [[nodiscard]] bool is_list_of_cells(const Frame& list) const;
  Frame& enclosing_object();
  void offer(Draft rows, const std::string& key, const std::string& name);
  void settle(Frame& frame);

  Source& source_;
  SizeClues& outer_clues_;
  Found found_;
  Role role_ = Role::none;  // Of the name that the statement assigns to.
  std::vector<Frame> frames_;
  long tokens_ = 0;
  std::optional<Token> value_;  // Kept back, because a ':' or '=' after it makes it a name.
};

}  // namespace friends4::text
