// Finds where boards start and end. line.cpp and code.cpp read what is within a line or a list.
// Text is skipped only when it cannot be part of a board. Anything else is read, or gets a message.
#include <friends4/text.hpp>

#include <deque>
#include <sstream>

#include "code.hpp"
#include "core/src/cells.hpp"
#include "core/src/characters.hpp"
#include "line.hpp"

namespace friends4 {

using namespace text;

class BoardReader::Parser {
 public:
  Parser(std::istream& input, std::string name, const Bookmark& start)
      : source_(input, start),
        prefix_(name.empty() ? "" : std::move(name) + ": "),
        found_any_(start.width_before != 0),
        before_{0, start.width_before} {}

  std::optional<Board> next() {
    try {
      while (ready_.empty() && error_.empty() && (code_ || !source_.at_end()))
        code_ ? continue_code() : read_line();
      if (ready_.empty() && error_.empty()) finish_text();
    } catch (const InvalidBoard& error) {
      error_ = prefix_ + error.what();  // It waits for the boards before it.
    }
    if (ready_.empty() && !error_.empty()) throw InvalidBoard(std::exchange(error_, ""));
    if (ready_.empty()) return std::nullopt;
    found_any_ = true;
    std::optional<Board> board = std::move(ready_.front());
    ready_.pop_front();
    return board;
  }

  [[nodiscard]] const std::string& warning() const { return warning_; }

 private:
  using Kind = Line::Kind;

  /// What has come since the last row or board. Each `long` but the first is a line, or 0.
  struct Gap {
    long blanks = 0;
    long comment = 0;
    long ruler = 0;
    long signs = 0;
    long size = 0;            // An 'm n' that waits for its board.
    std::string board_above;  // The text of a board on one line, if the gap touches it.
    SizeClues clues;
    std::optional<Line> note;
    std::optional<Line> far_note;  // With blank lines after it.
  };

  void finish_text() {
    finish_rows();
    if (gap_.size != 0) refuse(gap_.size, "states a size, but no board follows");
    if (!found_any_ && ready_.empty())
      throw InvalidBoard("no board found; write one row of letters to a line");
  }

  bool read_plain_rows() {
    if (!rows_.empty() || !gap_.board_above.empty() || (gap_.note && !gap_.note->rows.empty()))
      return false;
    std::string_view text;
    PlainRows rows{.size = {}, .may_go_on = true};
    for (std::size_t wanted = max_side + 2; rows.may_go_on; wanted = 2 * text.size()) {
      text = source_.ahead(wanted);
      rows = find_plain_rows(text);
      if (text.size() < wanted) break;
    }
    Board board = BoardWriter::blank();
    const std::optional<Size> stated = gap_.clues.size();
    if (stated.value_or(rows.size) != rows.size || !rows.read(text, board)) return false;
    if (gap_.note) require_apart(*gap_.note, text.substr(0, board.columns()), true);
    source_.skip_lines(rows.size.rows, rows.bytes());
    deliver(std::move(board));
    if (!stated) before_ = rows.size;
    return true;
  }

  void read_line() {
    if (read_plain_rows()) return;
    const long number = source_.place().line;
    Line line = is_bare_comment() ? Line{Kind::comment} : classify(source_.line(), source_.place());
    if (line.kind == Kind::code) {
      // Brackets hold one more row, or something that ends the rows: only reading them tells.
      code_.emplace(source_, gap_.clues, std::bind_front(&Parser::found_in_code, this));
      code_line_ = std::move(line);
      return;
    }
    if (source_.line().size() == Source::longest_line)
      refuse(number, "is 64 KB or longer; give each row of at most 4096 cells its own line");
    if (line.kind == Kind::blank) {
      ++gap_.blanks;
      if (above_.clues.size() ? is_complete() : rows_.size() > 1 && gap_.blanks > spacing_)
        finish_rows();
      gap_.board_above.clear();
      if (gap_.note) gap_.far_note = std::exchange(gap_.note, std::nullopt);
    } else if (line.kind == Kind::comment || line.kind == Kind::ruler) {
      (line.kind == Kind::comment ? gap_.comment : gap_.ruler) = number;
    } else if (line.kind == Kind::row) {
      add_row(std::move(line.rows[0]));
    } else if (line.kind == Kind::board) {
      if (touches_row()) refuse(number, "has separators, unlike the row above it");
      const char last = gap_.board_above.empty() ? ' ' : gap_.board_above.back();
      if (is_one_of(last, ",/") && is_one_of(last, line.text) && line.text.back() != last)
        refuse(number, "may go on with the board above; put brackets round each board");
      finish_rows();
      for (const int value : line.numbers) gap_.clues.add("", value, number);
      deliver(to_board(line.rows, gap_.clues));
      gap_.board_above = line.text;
    } else {
      skip(std::move(line));
    }
    source_.skip_line();
  }

  // A line of only '#' beside a comment, unless it is as wide as a row below it.
  bool is_bare_comment() {
    const std::string_view own = source_.line();
    if (!own.starts_with('#') || own.find_first_not_of("# ") != std::string::npos) return false;
    std::string_view below = source_.ahead(own.size() + max_side).substr(own.size(), max_side);
    below.remove_prefix(line_ending_length(below));
    below = below.substr(0, below.find_first_of("\r\n"));
    const bool under_comment = gap_.comment != 0 && gap_.comment + 1 == source_.place().line;
    return starts_comment(below) || (under_comment && below.size() != own.size());
  }

  [[nodiscard]] bool touches_row() const { return !rows_.empty() && gap_.blanks == 0; }
  [[nodiscard]] bool is_complete() const {
    return above_.clues.size() && std::ssize(rows_) >= above_.clues.size()->rows;
  }

  // The one place where text is skipped that is neither a comment nor a ruler.
  void skip(Line line) {
    if (!rows_.empty() && !is_complete() &&
        (touches_row() || rows_.size() == 1 || gap_.blanks == spacing_))
      require_apart(line, rows_.back().cells, touches_row());
    if (gap_.note) require_apart(*gap_.note, line);
    const std::size_t within = rows_within(line).side_by_side;  // Two may be words, as in BFS/DFS.
    const std::string cause = "may have a board beside other text; give the board its own line";
    if (within > 2) refuse(line.number, cause);
    if (within == 2) warn(line.number, cause);
    if (line.kind == Kind::signs) {
      gap_.signs = line.number;
      if (!gap_.note) gap_.note = std::move(line);
      return;
    }
    finish_rows();
    before_ = {};
    gap_.board_above.clear();
    for (const int value : line.numbers) gap_.clues.add("", value, line.number);
    if (line.numbers.size() == 2) gap_.size = line.number;
    gap_.note = std::move(line);
  }

  void found_in_code(Board board) {
    if (board.columns() == 1)
      warn(code_line_.number, "has a list of letters, read as a board one cell wide");
    // One row that is not in a list may belong with the lines round it.
    const bool loose = board.rows() == 1 && !contains_any(code_line_.text, {"[", "{"});
    if (loose) skip(code_line_);
    finish_rows();
    deliver(std::move(board));
    if (loose) gap_.note = code_line_;
    code_line_.kind = Kind::board;
  }

  void continue_code() {
    if (code_->step()) return;
    std::optional<Row> row = std::move(code_->lone_row);
    if (code_->doubtful_line != 0)
      warn(code_->doubtful_line, "has a list that may be a board; if so, name it 'board'");
    code_.reset();
    if (row) return add_row(std::move(*row));
    if (code_line_.kind != Kind::board) skip(std::move(code_line_));
  }

  void add_row(Row row) {
    if (!gap_.board_above.empty())
      refuse(row.place.line - 1, "has separators, unlike the row below it");
    if (const std::optional<Line> note = std::exchange(gap_.note, std::nullopt)) {
      gap_.far_note.reset();
      const bool first = note->leads && gap_.signs < note->number && has_row_like(*note, row.cells);
      first ? add_row(note->rows[0]) : require_apart(*note, row.cells, true);
    }
    if (!rows_.empty() && starts_new_board(row)) finish_rows();
    if (rows_.size() == 1) spacing_ = gap_.blanks;
    ruled_ = rows_.empty() || (ruled_ && gap_.ruler != 0);
    if (rows_.empty()) above_ = std::move(gap_);
    gap_ = {};
    append(rows_, std::move(row));
  }

  [[nodiscard]] bool starts_new_board(const Row& row) const {
    if (above_.clues.size()) return is_complete() && parting_line() != 0;
    // Rows that each stand alone are one double-spaced board.
    if (gap_.blanks != 0) return gap_.comment != 0 || (rows_.size() > 1 && gap_.blanks != spacing_);
    if (const long line = parting_line()) {
      if (row.cells.size() != rows_[0].cells.size()) return true;
      unclear(line, line == gap_.signs ? "could be a damaged row or stand between two boards"
                                       : "could be within a board or between two");
    }
    if (ruled_ && gap_.ruler == 0 && rows_.size() > 2)
      unclear(row.place.line, "has no ruler above it, unlike the rows before");
    if (rows_.size() > 1 && spacing_ != 0)
      unclear(row.place.line, "follows a row directly, but the rows above are double-spaced");
    return false;
  }

  // A table has a ruler under its first row, or under each, and those part nothing.
  [[nodiscard]] long parting_line() const {
    return std::max({gap_.comment, gap_.signs, ruled_ ? 0 : gap_.ruler});
  }

  void finish_rows() {
    if (rows_.empty()) return;
    const Draft rows = std::exchange(rows_, {});
    Board board = to_board(rows, above_.clues);
    const bool stated = above_.clues.size().has_value();
    const bool lone = rows.size() == 1 && !stated;
    if (above_.far_note && (lone || (rows.size() > 1 && spacing_ > 0)))
      require_apart(*above_.far_note, rows[0].cells, false);
    const bool follows = !stated && board.columns() == before_.columns;
    if (lone && follows)
      unclear(rows[0].place.line, "could be a board of one row or the end of the board above");
    if (lone && (found_any_ || !source_.at_end()))
      warn(rows[0].place.line, "is read as a board of one row; start a note with '# '");
    // A spreadsheet easily gets an empty row, and boards of one width are mostly of one height.
    if (rows[0].spaced && follows && board.rows() != before_.rows)
      warn(rows[0].place.line, "starts a new board; if not, take out the blank line above");
    before_ = stated ? Size() : board.size();
    ready_.push_back(std::move(board));
  }

  // A board that came whole, after the gap.
  void deliver(Board board) {
    gap_ = {};
    before_ = {};
    ready_.push_back(std::move(board));
  }

  [[noreturn]] static void unclear(long line, const std::string& cause) {
    refuse(line, cause + "; put a blank line only between boards, or 'm n' above each");
  }

  void warn(long line, const std::string& cause) {
    if (warning_.empty()) warning_ = prefix_ + "line " + std::to_string(line) + " " + cause;
  }

  Source source_;
  std::string prefix_;
  std::deque<Board> ready_;
  std::string error_;
  std::string warning_;
  bool found_any_ = false;
  Size before_;  // Of the board before, if no note follows it.

  Gap above_;
  Draft rows_;          // The board in hand.
  bool ruled_ = false;  // Each of its rows has had a ruler under it.
  long spacing_ = 0;    // The blank lines between its first two rows.
  Gap gap_;

  std::optional<CodeReader> code_;
  Line code_line_;
};

BoardReader::BoardReader(std::istream& input, std::string name)
    : BoardReader(input, std::move(name), {}) {}
BoardReader::BoardReader(std::istream& input, std::string name, const Bookmark& start)
    : parser_(std::make_unique<Parser>(input, std::move(name), start)) {}
BoardReader::BoardReader(BoardReader&&) noexcept = default;
BoardReader& BoardReader::operator=(BoardReader&&) noexcept = default;
BoardReader::~BoardReader() = default;

std::optional<Board> BoardReader::next() { return parser_->next(); }

const std::string& BoardReader::warning() const { return parser_->warning(); }

std::vector<Board> parse_boards(std::string_view text) {
  std::istringstream input{std::string(text)};
  BoardReader reader(input, "");
  std::vector<Board> boards;
  while (std::optional<Board> board = reader.next()) boards.push_back(std::move(*board));
  return boards;
}

}  // namespace friends4
