// Finds where boards start and end. line.cpp and code.cpp read what is within a line or a list.
// Text is skipped only when it cannot be part of a board. Anything else is read, or refused.
#include <friends4/text.hpp>

#include <sstream>
#include <utility>

#include "characters.hpp"
#include "code.hpp"
#include "core/src/cells.hpp"
#include "line.hpp"
#include "source.hpp"

namespace friends4 {
namespace {

using text::Aside;
using text::Line;
using text::refuse;
using Kind = Line::Kind;

}  // namespace

class BoardReader::Parser {
 public:
  Parser(std::istream& input, std::string name, const text::Bookmark& start)
      : source_(input, start),
        name_(std::move(name)),
        found_any_(start.width_before != 0),
        width_before_(start.width_before) {}

  std::optional<Board> next() {
    try {
      std::optional<Board> board = find_board();
      if (!board && !found_any_)
        throw InvalidBoard("no board found; write one row of letters to a line");
      found_any_ = true;
      return board;
    } catch (const InvalidBoard& error) {
      throw InvalidBoard(name_.empty() ? error.what() : name_ + ": " + error.what());
    }
  }

  [[nodiscard]] const std::string& doubt() const { return doubt_; }

 private:
  void doubt(long line, const std::string& cause) {
    if (doubt_.empty()) doubt_ = name_ + ": line " + std::to_string(line) + " " + cause;
  }

  std::optional<Board> find_board() {
    for (;;) {
      std::optional<Board> board;
      if (code_) {
        board = continue_code();
      } else if (source_.at_end()) {
        if (!rows_.empty()) return finish_rows();
        if (size_line_ != 0) refuse(size_line_, "states a size, but no board follows");
        return std::nullopt;
      } else if (!(board = try_plain_rows())) {
        board = read_line();
      }
      if (board) return board;
    }
  }

  std::optional<Board> try_plain_rows() {
    if (!rows_.empty() || aside_ || line_before_ == LineBefore::board || clues_.stated())
      return std::nullopt;
    std::string_view text;
    text::PlainRows rows{.size = {}, .may_go_on = true};
    for (std::size_t wanted = max_side + 2; rows.may_go_on; wanted = 2 * text.size()) {
      text = source_.ahead(wanted);
      rows = text::find_plain_rows(text);
      if (text.size() < wanted) break;
    }
    Board board = BoardWriter::blank();
    if (!rows.read(text, board)) return std::nullopt;
    source_.skip_lines(rows.size.rows, rows.bytes());
    width_before_ = board.columns();
    clues_ = {};
    aside_above_.reset();
    return board;
  }

  std::optional<Board> read_line() {
    const long number = source_.place().line;
    const bool in_comment = is_part_of_a_comment(number);
    const std::string_view written = source_.line();
    const Line line = written.empty() ? Line() : text::classify(in_comment ? "//" : written);
    if (written.size() == text::Source::longest_line && line.kind != Kind::code) {
      refuse(number, "is 64 KB or longer; put each row on a line of its own, and at most " +
                         std::to_string(max_side) + " cells in it");
    }
    std::optional<Board> finished;
    switch (line.kind) {
      case Kind::blank:
        ++blanks_;
        if (aside_) aside_above_ = std::exchange(aside_, std::nullopt);
        line_before_ = LineBefore::other;
        break;
      case Kind::comment:
        comment_line_ = number;
        break;
      case Kind::ruler:
        ruler_line_ = number;
        break;
      case Kind::row:
        finished = add_row(text::read_row(line.text, line.fields), number);
        break;
      case Kind::code:
        // Brackets hold one more row, or something that ends the rows: only reading them tells.
        code_.emplace(source_, clues_);
        code_aside_.emplace(line, number);
        code_has_list_ = text::contains_any(line.text, {"[", "{"});
        code_found_board_ = false;
        return std::nullopt;
      case Kind::board:
        if (line_before_ == LineBefore::row)
          refuse(number, "has separators, unlike the row above it");
        if (!rows_.empty()) return finish_rows();
        finished = read_one_line_board(line, number);
        break;
      case Kind::title:
      case Kind::prose:
      case Kind::numbers:
        if (!pass_over(Aside(line, number))) break;
        if (!rows_.empty()) finished = finish_rows();
        for (const int value : line.numbers) {
          if (line.kind == Kind::numbers) clues_.add(value, number);
        }
        if (line.kind == Kind::numbers && line.numbers.size() == 2) size_line_ = number;
        forget_layout();
        break;
    }
    source_.skip_line();
    return finished;
  }

  std::optional<Board> continue_code() {
    std::optional<Board> board = std::exchange(held_back_, std::nullopt);
    if (!board) board = code_->next();
    if (board) {
      // One row that is not in a list may belong with the lines round it.
      code_found_board_ |= board->rows() > 1 || code_has_list_;
      if (board->columns() == 1)
        doubt(code_aside_->line(),
              "has a list of single letters, which is read as a board one cell wide");
      if (!code_found_board_ && !rows_.empty()) pass_over(*code_aside_);
      size_line_ = 0;
      forget_layout();
      if (rows_.empty()) return board;
      held_back_ = std::move(board);
      return finish_rows();
    }
    std::optional<text::WrittenRow> row = code_->take_row();
    code_.reset();
    if (row) return add_row(std::move(*row), code_aside_->line());
    if (!code_found_board_) pass_over(*code_aside_);
    if (!rows_.empty()) board = finish_rows();
    forget_layout();
    return board;
  }

  // A line of only '#' beside a comment, unless it is as wide as a row below it.
  bool is_part_of_a_comment(long number) {
    const std::string own(source_.line());
    if (!own.starts_with('#') || own.find_first_not_of("# ") != std::string::npos) return false;
    std::string_view below = source_.ahead(own.size() + max_side).substr(own.size(), max_side);
    below.remove_prefix(std::min(below.find_first_not_of('\r'), below.size()));
    below = below.substr(below.starts_with('\n') ? 1 : 0);
    below = below.substr(0, below.find_first_of("\r\n"));
    return text::starts_comment(below) ||
           (comment_line_ == number - 1 && number > 1 && below.size() != own.size());
  }

  // False for a line of only signs, which does not end a board by itself.
  bool pass_over(const Aside& aside) {
    const bool touching = line_before_ == LineBefore::row;
    const bool spaced = !rows_.empty() && (rows_.rows() == 1 || blanks_ == spacing_);
    if (touching || spaced) aside.require_unlike(rows_.row(rows_.rows() - 1), touching);
    if (aside_ && !code_) aside_->require_unlike(aside);
    if (aside.wordless()) signs_line_ = aside.line();
    if (!aside.wordless() || !aside_) aside_ = aside;
    return !aside.wordless();
  }

  Board read_one_line_board(const Line& line, long number) {
    for (const int value : line.numbers) clues_.add(value, number);
    text::Draft draft;
    for (const text::Field& field : line.fields)
      draft.add_row({std::string(field.text), field.column}, number);
    forget_layout();
    line_before_ = LineBefore::board;
    size_line_ = 0;
    return draft.to_board(std::exchange(clues_, {}).stated());
  }

  // Returns the board before this row, if the row starts a new one.
  std::optional<Board> add_row(text::WrittenRow row, long number) {
    if (line_before_ == LineBefore::board)
      refuse(number - 1, "has separators, unlike the row below it");
    if (const std::optional<Aside> aside = std::exchange(aside_, std::nullopt)) {
      aside_above_.reset();
      if (const auto& first = aside->labelled_row();
          first && signs_line_ < aside->line() && first->cells.size() == row.cells.size() &&
          text::has_lower(first->cells) == text::has_lower(row.cells)) {
        add_row(*first, aside->line());
      } else {
        aside->require_unlike(row.cells);
      }
    }
    std::optional<Board> finished;
    if (!rows_.empty() && starts_new_board(row.cells.size(), number)) finished = finish_rows();
    if (rows_.empty()) stated_ = std::exchange(clues_, {}).stated();
    size_line_ = 0;
    if (rows_.rows() == 1) spacing_ = blanks_;
    if (rows_.rows() == 1 && blanks_ > 0 && aside_above_)
      aside_above_->require_unlike(row.cells, false);
    if (rows_.rows() == 1) aside_above_.reset();
    ruled_ = rows_.empty() || (ruled_ && ruler_line_ != 0);
    ruler_line_ = signs_line_ = 0;
    rows_.add_row(std::move(row), number);
    blanks_ = 0;
    comment_line_ = 0;
    line_before_ = LineBefore::row;
    return finished;
  }

  [[nodiscard]] bool starts_new_board(std::size_t width, long number) const {
    // A table has a ruler under its first row, or under each.
    const bool odd_ruler = (ruler_line_ != 0 && !ruled_) || signs_line_ != 0;
    if (blanks_ == 0 && comment_line_ == 0 && !odd_ruler) {
      if (!stated_ && ruled_ && ruler_line_ == 0 && rows_.rows() > 2)
        refuse(number, "has no ruler above it, unlike the rows before; " + std::string(way_out));
      if (stated_ || rows_.rows() < 2 || spacing_ == 0) return false;
      refuse(number, "follows a row directly, but the rows above have blank lines between them; " +
                         std::string(way_out));
    }
    if (stated_) return rows_.rows() >= stated_->size.rows;
    if (blanks_ == 0) {
      if (width != rows_.row(0).size()) return true;
      if (signs_line_ != 0)
        refuse(signs_line_,
               "could be a damaged row or stand between two boards; " + std::string(way_out));
      refuse(std::max(comment_line_, ruler_line_),
             std::string(comment_line_ > ruler_line_ ? "is a comment" : "is a ruler") +
                 " that could be within a board or between two; " + std::string(way_out));
    }
    // Rows that each stand alone are one double-spaced board.
    return comment_line_ != 0 || (rows_.rows() > 1 && blanks_ != spacing_);
  }

  Board finish_rows() {
    text::Draft rows = std::exchange(rows_, text::Draft());
    const bool stated = stated_.has_value();
    Board board = rows.to_board(std::exchange(stated_, std::nullopt));
    if (board.rows() == 1 && !stated && board.columns() == width_before_) {
      refuse(rows.line(0),
             "could be a board of one row or the end of the board above; " + std::string(way_out));
    }
    if (board.rows() == 1 && !stated && (found_any_ || !source_.at_end()))
      doubt(rows.line(0), "is read as a board of one row; if it is a note, start it with '# '");
    width_before_ = stated ? 0 : board.columns();
    return board;
  }

  void forget_layout() {
    width_before_ = 0;
    line_before_ = LineBefore::other;
  }

  static constexpr std::string_view way_out =
      "put a blank line only between boards, or 'm n' above each";
  enum class LineBefore { other, row, board };

  text::Source source_;
  std::string name_;
  bool found_any_ = false;
  std::string doubt_;
  text::SizeClues clues_;  // For the next board.
  long size_line_ = 0;     // An 'm n' that still waits for its board.

  text::Draft rows_;  // The board in hand.
  std::optional<text::StatedSize> stated_;
  bool ruled_ = false;  // Each of its rows has had a ruler under it.
  long spacing_ = 0;    // The blank lines between its first two rows.

  // What has come since the last row.
  long blanks_ = 0;
  long comment_line_ = 0;
  long ruler_line_ = 0;
  long signs_line_ = 0;
  std::optional<Aside> aside_;
  std::optional<Aside> aside_above_;  // With blank lines after it.
  LineBefore line_before_ = LineBefore::other;
  int width_before_ = 0;  // Of the board before, if only blank lines follow it.

  std::optional<text::CodeReader> code_;
  std::optional<Aside> code_aside_;
  bool code_has_list_ = false;
  bool code_found_board_ = false;
  std::optional<Board> held_back_;
};

BoardReader::BoardReader(std::istream& input, std::string name)
    : BoardReader(input, std::move(name), {}) {}
BoardReader::BoardReader(std::istream& input, std::string name, const text::Bookmark& start)
    : parser_(std::make_unique<Parser>(input, std::move(name), start)) {}
BoardReader::BoardReader(BoardReader&&) noexcept = default;
BoardReader& BoardReader::operator=(BoardReader&&) noexcept = default;
BoardReader::~BoardReader() = default;

std::optional<Board> BoardReader::next() { return parser_->next(); }

const std::string& BoardReader::doubt() const { return parser_->doubt(); }

std::vector<Board> parse_boards(std::string_view text) {
  std::istringstream input{std::string(text)};
  BoardReader reader(input, "");
  std::vector<Board> boards;
  while (std::optional<Board> board = reader.next()) boards.push_back(std::move(*board));
  return boards;
}

}  // namespace friends4
