// Takes the text line by line, and tells boards from results and remarks by their labels.
#include <friends4/text.hpp>

#include <deque>
#include <sstream>

#include "block.hpp"
#include "code.hpp"
#include "core/src/cells.hpp"

namespace friends4 {

using namespace text;

class BoardReader::Parser {
 public:
  Parser(std::istream& input, std::string name, const Bookmark& start)
      : source_(input, start),
        prefix_(name.empty() ? "" : std::move(name) + ": "),
        boards_(start.last_board ? 1 : 0),
        last_input_(start.last_board),
        gap_{start.last_board ? start.last_board->size() : Size()} {}

  std::optional<Board> next() {
    try {
      while (ready_.empty() && error_.empty() && !ended_) code_ ? continue_code() : take_line();
    } catch (const InvalidBoard& error) {
      error_ = prefix_ + error.what();  // It waits for the boards before it.
    }
    if (ready_.empty() && !error_.empty()) throw InvalidBoard(error_);
    if (ready_.empty()) return std::nullopt;
    std::optional<Board> board = std::move(ready_.front());
    ready_.pop_front();
    return board;
  }

  Listener listener;

 private:
  void take_line() {
    if (source_.at_end()) return finish_text();
    if (take_plain_board()) return;
    line_ = read_line(source_.line(), source_.place());
    if (line_.form != Form::code) {
      if (source_.line().size() == Source::longest_line)
        refuse(line_.number,
               "is 64 KB or longer; give each row of at most 4096 cells its own line");
      source_.skip_line();
    }
    if (is_bare_comment()) line_.form = Form::comment;
    tell(line_.number, form_names[static_cast<int>(line_.form)]);
    if (line_.form == Form::code) {
      code_.emplace(source_, gap_.clues, std::bind_front(&Parser::take_list, this));
      return;
    }
    if (line_.form >= Form::signs && line_.form <= Form::note) return take_note();
    heading_ = heading_after(line_, heading_);
    if (line_.form == Form::blank) return take_blank();
    if (line_.form == Form::row) return take_row(std::move(line_.rows[0]));
    if (line_.is_board()) return take_one_line_board();
    (line_.form == Form::comment ? gap_.comment : gap_.ruler) = line_.number;
  }

  // The fast path: takes a whole board of capital rows with nothing else on their lines.
  bool take_plain_board() {
    const bool labelled = heading_ >= Role::remark || (gap_.near && !gap_.near->rows.empty());
    if (listener || labelled || block_) return false;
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
    if (gap_.near) require_no_row_in(*gap_.near, text.substr(0, board.columns()), true);
    source_.skip_lines(rows.size.rows, rows.bytes());
    last_input_ = board;
    ++boards_;
    ready_.push_back(std::move(board));
    gap_ = {stated ? Size() : rows.size};
    return true;
  }

  // A line of only '#' beside a comment is a comment too, unless it is as wide as a row below it.
  bool is_bare_comment() {
    const std::string& own = line_.text;
    if (line_.bulleted || !own.starts_with('#') || own.find_first_not_of("# ") != std::string::npos)
      return false;
    const std::string_view below = source_.line();
    const bool under_comment = gap_.comment != 0 && gap_.comment + 1 == line_.number;
    return is_comment(below) || (under_comment && below.size() != own.size());
  }

  void take_blank() {
    ++gap_.blanks;
    if (block_ && block_->ends_at_blank(gap_)) finish_block();
    if (gap_.near && !gap_.near->is_board()) gap_.far = std::move(gap_.near);
    gap_.near.reset();
  }

  // A line that is no board ends the one above, and may be the size or the heading of the next.
  void take_note() {
    if (block_ && !block_->is_complete())
      require_no_row_in(line_, block_->rows.back().cells, gap_.blanks == 0);
    require_no_board_in(line_, gap_.near);
    if (line_.form == Form::signs) {  // The next row shows whether they part two boards.
      gap_.signs = line_.number;
      if (!gap_.near) gap_.near = line_;
      return;
    }
    finish_block();
    gap_.block_above = {};
    if (line_.form != Form::numbers) line_.numbers.clear();
    for (const int value : line_.numbers) gap_.clues.add("", value, line_.number);
    if (line_.numbers.size() == 2) gap_.size = line_.number;
    heading_ = heading_after(line_, heading_);
    gap_.near = line_;
  }

  void take_row(Row row) {
    if (const std::optional<Line> above = std::exchange(gap_.near, std::nullopt))
      take_line_above(*above, row);
    if (block_ && block_->ends_before(row, gap_)) finish_block();
    if (block_ && block_->role == Role::remark && heading_ != Role::remark)
      refuse(row.place.line, "could be a row or an item of the list above; put 'board:' above it");
    if (!block_)
      block_ = {gap_, heading_ == Role::remark ? heading_ : std::exchange(heading_, Role::none)};
    block_->add(std::move(row), std::exchange(gap_, {}));
  }

  // The line directly above a row may have the board's first row, as "Input: CCBDE" does.
  void take_line_above(const Line& note, const Row& row) {
    if (note.is_board()) refuse(note.number, "has separators, unlike the row below it");
    gap_.far.reset();
    if (gap_.signs > note.number || !has_row_like(note, row.cells))
      return require_no_row_in(note, row.cells, true);
    const Role role = note.text.starts_with("```") ? Role::input : note.label();
    if (is_result(role)) {
      heading_ = role;
    } else if (role != Role::input && role != Role::heading) {
      refuse(note.number, "may have a row after its label; part them, or start it with '# '");
    }
    take_row(note.rows[0]);
  }

  void take_one_line_board() {
    if (block_ && gap_.blanks == 0) refuse(line_.number, "has separators, unlike the row above it");
    // "AB/CD/" may go on in the next line, unless that line ends in the same way.
    const char last = gap_.near && gap_.near->is_board() ? gap_.near->text.back() : ' ';
    if (is_one_of(last, ",/") && is_one_of(last, line_.text) && line_.text.back() != last)
      refuse(line_.number, "may go on with the board above; put brackets round each board");
    if (line_.rows.size() == 2 && line_.numbers.empty() &&
        !contains_any(line_.text, {"/", ",", ";"}))
      refuse(line_.number, "could be a title or a board; start it with '# ', or write AB/CD");
    for (const int value : line_.numbers) gap_.clues.add("", value, line_.number);
    take_whole_board(line_.rows, gap_.clues, heading_);
    gap_.near = std::move(line_);
  }

  // Brackets hold boards, one more row, or something to skip. Only reading them tells which.
  void continue_code() {
    if (code_->step()) return;
    const std::optional<Row> row = code_->finish();
    code_.reset();
    if (row) return take_row(*row);
    if (!line_.is_board()) take_note();
  }

  void take_list(const Draft& rows, const SizeClues& clues, Role role) {
    if (role == Role::remark) return take_board(rows, clues, role);
    // Two lists such as ['A', 'B'] may be the rows of one board.
    const bool is_thin = (rows.size() == 1 || rows[0].cells.size() == 1) && !clues.size() &&
                         !contains_any(line_.text, {"\"board\"", "\"final\""});
    if (std::exchange(follows_thin_list_, is_thin) && is_thin)
      refuse(rows[0].place.line,
             "could be a board or one more row; put each board in one list, after 'm n'");
    // One row in no list, as in `top = "AB"`, may belong with the rows round it, as a note may.
    const bool loose = rows.size() == 1 && !contains_any(line_.text, {"[", "{"});
    if (loose) take_note();
    take_whole_board(rows, clues, heading_ == Role::result ? heading_ : role);
    if (loose) gap_.near = line_;
    line_.form = Form::one_line_board;
  }

  void take_whole_board(const Draft& rows, const SizeClues& clues, Role role) {
    finish_block();
    take_board(rows, clues, role);
    gap_ = {};
    heading_ = role == Role::remark ? role : Role::none;
  }

  void finish_block() {
    const std::optional<Block> block = std::exchange(block_, std::nullopt);
    if (!block) return;
    if (is_board(block->role)) block->require_clear_start(boards_ == 0 && ended_);
    block->require_rows_alike();
    take_board(block->rows, block->above.clues, block->role);
    if (!block->is_sized()) gap_.block_above = block->size();
  }

  void finish_text() {
    ended_ = true;
    finish_block();
    if (gap_.size != 0) refuse(gap_.size, "states a size, but no board follows");
    if (boards_ == 0) throw InvalidBoard("no board found; write one row of letters to a line");
  }

  // Where a text has only results, those are its boards.
  [[nodiscard]] bool is_result(Role role) const { return role == Role::result && last_input_; }
  [[nodiscard]] bool is_board(Role role) const { return role != Role::remark && !is_result(role); }

  void take_board(const Draft& rows, const SizeClues& clues, Role role) {
    if (is_result(role) && !could_be_left_of(*last_input_, rows))
      refuse(rows[0].place.line,
             "is labelled as a result, but cannot be that of the board before; change its label");
    std::string what = role == Role::remark ? "remark" : "result";
    if (is_board(role)) {
      ready_.push_back(to_board(rows, clues));
      if (role != Role::result) last_input_ = ready_.back();
      what = "board " + std::to_string(++boards_);
      if (clues.size()) tell(clues.line, "size of " + what);
    }
    for (const Row& row : rows) tell(row.place.line, what);
  }

  void tell(long line, std::string_view what) const {
    if (listener) listener(line, what);
  }

  Source source_;
  std::string prefix_;
  std::deque<Board> ready_;
  std::string error_;
  bool ended_ = false;
  long boards_;
  std::optional<Board> last_input_;  // A result would be the result of this board.
  Role heading_ = Role::none;        // The coming rows stand under a title of this role.
  bool follows_thin_list_ = false;
  std::optional<Block> block_;
  Gap gap_;
  Line line_;  // The line in hand, or the first line of the statement that `code_` reads.
  std::optional<CodeReader> code_;
};

BoardReader::BoardReader(std::istream& input, std::string name)
    : BoardReader(input, std::move(name), {}) {}
BoardReader::BoardReader(std::istream& input, std::string name, const Bookmark& start)
    : parser_(std::make_unique<Parser>(input, std::move(name), start)) {}
BoardReader::BoardReader(BoardReader&&) noexcept = default;
BoardReader& BoardReader::operator=(BoardReader&&) noexcept = default;
BoardReader::~BoardReader() = default;

std::optional<Board> BoardReader::next() { return parser_->next(); }

void BoardReader::explain_to(Listener listener) { parser_->listener = std::move(listener); }

std::vector<Board> parse_boards(std::string_view text) {
  std::istringstream input{std::string(text)};
  BoardReader reader(input, "");
  std::vector<Board> boards;
  while (std::optional<Board> board = reader.next()) boards.push_back(std::move(*board));
  return boards;
}

}  // namespace friends4
