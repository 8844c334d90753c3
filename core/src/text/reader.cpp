// Finds where boards start and end. line.cpp and code.cpp read what is within a line or a list.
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

using text::Line;
using Kind = Line::Kind;

[[noreturn]] void refuse(long line, const std::string& cause) {
  throw InvalidBoard("line " + std::to_string(line) + " " + cause);
}

/// A line that was passed over as a title or a number. A row next to it may cast doubt on that.
struct Aside {
  long line = 0;
  long width = 0;
  bool lower_case = false;

  void require_unlike(std::string_view row) const {
    const long difference = std::abs(width - static_cast<long>(row.size()));
    if ((difference == 0 && width > 2) || (difference <= 1 && lower_case && text::has_lower(row))) {
      refuse(line, "could be a title or a damaged row; mend it, or start it with '# '");
    }
  }
};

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

 private:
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
    return board;
  }

  std::optional<Board> read_line() {
    const long number = source_.place().line;
    const std::string_view written = source_.line();
    const Line line = written.empty() ? Line() : text::classify(written);
    if (written.size() == text::Source::longest_line && line.kind != Kind::code) {
      refuse(number, "is 64 KB or longer; put each row on a line of its own, and at most " +
                         std::to_string(max_side) + " cells in it");
    }
    std::optional<Board> finished;
    switch (line.kind) {
      case Kind::blank:
        ++blanks_;
        aside_.reset();
        line_before_ = LineBefore::other;
        break;
      case Kind::comment:
        comment_line_ = number;
        break;
      case Kind::ruler:
        break;
      case Kind::row:
        finished = add_row(text::read_row(line.text, line.fields), number);
        break;
      case Kind::code:
        // Brackets hold one more row, or something that ends the rows: only reading them tells.
        code_.emplace(source_, clues_);
        code_aside_ = to_aside(line, number);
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
        if (line.kind != Kind::title) pass_over(to_aside(line, number));
        if (!rows_.empty()) finished = finish_rows();
        for (const int value : line.numbers) {
          if (line.kind == Kind::numbers) clues_.add(value, number);
        }
        if (line.kind == Kind::numbers && line.numbers.size() == 2) size_line_ = number;
        if (line.kind == Kind::title) aside_.reset();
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
      code_found_board_ = true;
      size_line_ = 0;
      forget_layout();
      if (rows_.empty()) return board;
      held_back_ = std::move(board);
      return finish_rows();
    }
    std::optional<text::WrittenRow> row = code_->take_row();
    code_.reset();
    if (row) return add_row(std::move(*row), code_aside_.line);
    if (!code_found_board_) pass_over(code_aside_);
    if (!rows_.empty()) board = finish_rows();
    forget_layout();
    return board;
  }

  static Aside to_aside(const Line& line, long number) {
    Aside aside{.line = number,
                .lower_case = text::has_lower(line.text) && !text::has_upper(line.text)};
    for (const text::Field& field : line.fields) aside.width += text::character_count(field.text);
    // "4 5" is a size and "m = 4" a statement, however wide the board is.
    const bool statement =
        line.text.find('=') != std::string_view::npos && text::has_lower(line.text);
    if (statement || (line.kind == Kind::numbers && line.numbers.size() == 2))
      return {.line = number};
    return aside;
  }

  void pass_over(const Aside& aside) {
    if (line_before_ == LineBefore::row) aside.require_unlike(rows_.row(rows_.rows() - 1));
    aside_ = aside;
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
    if (aside_) std::exchange(aside_, std::nullopt)->require_unlike(row.cells);
    std::optional<Board> finished;
    if (!rows_.empty() && starts_new_board(row.cells.size(), number)) finished = finish_rows();
    if (rows_.empty()) stated_ = std::exchange(clues_, {}).stated();
    size_line_ = 0;
    if (rows_.rows() == 1) spacing_ = blanks_;
    rows_.add_row(std::move(row), number);
    blanks_ = 0;
    comment_line_ = 0;
    line_before_ = LineBefore::row;
    return finished;
  }

  [[nodiscard]] bool starts_new_board(std::size_t width, long number) const {
    if (blanks_ == 0 && comment_line_ == 0) {
      if (stated_ || rows_.rows() < 2 || spacing_ == 0) return false;
      refuse(number, "follows a row directly, but the rows above have blank lines between them; " +
                         std::string(way_out));
    }
    if (stated_) return rows_.rows() >= stated_->size.rows;
    if (blanks_ == 0) {
      if (width != rows_.row(0).size()) return true;
      refuse(comment_line_,
             "is a comment that could be within a board or between two; " + std::string(way_out));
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
  text::SizeClues clues_;  // For the next board.
  long size_line_ = 0;     // An 'm n' that still waits for its board.

  text::Draft rows_;  // The board in hand.
  std::optional<text::StatedSize> stated_;
  long spacing_ = 0;  // The blank lines between its first two rows.

  // What has come since the last row.
  long blanks_ = 0;
  long comment_line_ = 0;
  std::optional<Aside> aside_;
  LineBefore line_before_ = LineBefore::other;
  int width_before_ = 0;  // Of the board before, if only blank lines follow it.

  std::optional<text::CodeReader> code_;
  Aside code_aside_;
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

std::vector<Board> parse_boards(std::string_view text) {
  std::istringstream input{std::string(text)};
  BoardReader reader(input, "");
  std::vector<Board> boards;
  while (std::optional<Board> board = reader.next()) boards.push_back(std::move(*board));
  return boards;
}

}  // namespace friends4
