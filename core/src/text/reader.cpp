// From lines and lists to boards: where each starts and ends, by the rules of docs/formats.md.
#include <friends4/text.hpp>

#include <deque>
#include <sstream>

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
        before_{0, start.last_board ? start.last_board->columns() : 0} {}

  std::optional<Board> next() {
    try {
      while (ready_.empty() && error_.empty() && (code_ || !source_.at_end()))
        code_ ? continue_code() : take_line();
      if (ready_.empty() && error_.empty()) finish_text();
    } catch (const InvalidBoard& error) {
      error_ = prefix_ + error.what();  // It waits for the boards before it.
    }
    if (ready_.empty() && !error_.empty()) throw InvalidBoard(std::exchange(error_, ""));
    if (ready_.empty()) return std::nullopt;
    std::optional<Board> board = std::move(ready_.front());
    ready_.pop_front();
    return board;
  }

  Listener listener;

 private:
  /// What has come since the last row or board. Each `long` but the first is a line, or 0.
  struct Interlude {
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
    if (boards_ == 0) throw InvalidBoard("no board found; write one row of letters to a line");
  }

  // The fast path: a whole board of capital rows, with nothing else on their lines.
  bool read_plain_rows() {
    const bool labelled = heading_ == Role::result || (gap_.note && !gap_.note->rows.empty());
    if (listener || labelled || !rows_.empty() || !gap_.board_above.empty()) return false;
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
    last_input_ = board;
    ++boards_;
    ready_.push_back(std::move(board));
    gap_ = {};
    before_ = stated ? Size() : rows.size;
    return true;
  }

  void take_line() {
    if (read_plain_rows()) return;
    const long number = source_.place().line;
    Line line =
        is_bare_comment() ? Line{Form::comment} : read_line(source_.line(), source_.place());
    static constexpr std::string_view names[]{"blank",   "comment", "ruler", "signs", "code",
                                              "numbers", "title",   "note",  "row",   "board"};
    tell(number, names[static_cast<int>(line.form)]);
    if (line.form == Form::code) {
      // Brackets hold one more row, or something that ends the rows: only reading them tells.
      code_.emplace(source_, gap_.clues, std::bind_front(&Parser::take_list, this));
      code_line_ = std::move(line);
      return;
    }
    if (source_.line().size() == Source::longest_line)
      refuse(number, "is 64 KB or longer; give each row of at most 4096 cells its own line");
    if (line.form == Form::blank) {
      take_blank();
    } else if (line.form == Form::comment || line.form == Form::ruler) {
      (line.form == Form::comment ? gap_.comment : gap_.ruler) = number;
      if (is_known(line.text)) heading_ = heading_of(line);
    } else if (line.form == Form::row) {
      if (heading_ == Role::remark && !line.bulleted) heading_ = Role::none;
      take_row(std::move(line.rows[0]));
    } else if (line.form == Form::one_line_board) {
      take_one_line_board(line);
    } else {
      pass_over(std::move(line));
    }
    source_.skip_line();
  }

  void take_blank() {
    ++gap_.blanks;
    if (above_.clues.size() ? is_complete() : rows_.size() > 1 && gap_.blanks > spacing_)
      finish_rows();
    gap_.board_above.clear();
    if (gap_.note) gap_.far_note = std::exchange(gap_.note, std::nullopt);
  }

  void take_one_line_board(const Line& line) {
    if (touches_row()) refuse(line.number, "has separators, unlike the row above it");
    const char last = gap_.board_above.empty() ? ' ' : gap_.board_above.back();
    if (is_one_of(last, ",/") && is_one_of(last, line.text) && line.text.back() != last)
      refuse(line.number, "may go on with the board above; put brackets round each board");
    if (line.rows.size() == 2 && line.numbers.empty() && !contains_any(line.text, {"/", ",", ";"}))
      refuse(line.number, "could be a title or a board; start it with '# ', or write AB/CD");
    finish_rows();
    for (const int value : line.numbers) gap_.clues.add("", value, line.number);
    take_whole_board(line.rows, gap_.clues,
                     heading_ == Role::remark && !line.bulleted ? Role::none : heading_);
    gap_.board_above = line.text;
  }

  // A label with a value, as in "Output: 4", says nothing of the lines below it. A remark heads
  // them only as a key of YAML does, in one word.
  static Role heading_of(const Line& line) {
    const std::vector<std::string_view> words = split(line.text);
    const Role role = role_of(line.text);
    if (words.back().ends_with(':'))
      return role != Role::remark || words.size() == 1 ? role : Role::none;
    const bool has_value = line.text.find_first_of(":=0123456789") != std::string::npos;
    return has_value || role == Role::remark ? Role::none : role;
  }

  // A line of only '#' beside a comment, unless it is as wide as a row below it.
  bool is_bare_comment() {
    const std::string_view own = source_.line();
    if (!own.starts_with('#') || own.find_first_not_of("# ") != std::string::npos) return false;
    std::string_view below = source_.ahead(own.size() + max_side).substr(own.size(), max_side);
    below.remove_prefix(line_ending_length(below));
    below = below.substr(0, below.find_first_of("\r\n"));
    const bool under_comment = gap_.comment != 0 && gap_.comment + 1 == source_.place().line;
    return is_comment(below) || (under_comment && below.size() != own.size());
  }

  [[nodiscard]] bool touches_row() const { return !rows_.empty() && gap_.blanks == 0; }
  [[nodiscard]] bool is_complete() const {
    return above_.clues.size() && std::ssize(rows_) >= above_.clues.size()->rows;
  }

  void require_no_board_in(const Line& line) {
    if (!rows_.empty() && !is_complete() &&
        (touches_row() || rows_.size() == 1 || gap_.blanks == spacing_))
      require_apart(line, rows_.back().cells, touches_row());
    if (gap_.note) require_apart(*gap_.note, line);
    if (has_rows_within(line) && (line.label() != Role::remark || contains_any(line.text, {"/"})))
      refuse(line.number, "may have a board beside other text; part them, or start it with '# '");
  }

  // A line that is no board ends the one above, and may be the size or the heading of the next.
  void pass_over(Line line) {
    require_no_board_in(line);
    if (line.form == Form::signs) {
      gap_.signs = line.number;
      if (!gap_.note) gap_.note = std::move(line);
      return;
    }
    finish_rows();
    before_ = {};
    gap_.board_above.clear();
    if (line.form != Form::numbers) line.numbers.clear();
    for (const int value : line.numbers) gap_.clues.add("", value, line.number);
    if (line.numbers.size() == 2) gap_.size = line.number;
    const bool item = line.bulleted && !contains_any(line.text, {":"});
    if (!item && line.numbers.size() != 2 && !line.text.starts_with("```"))
      heading_ = heading_of(line);
    gap_.note = std::move(line);
  }

  void take_list(const Draft& rows, const SizeClues& clues, Role role) {
    if (role == Role::remark) return take_board(rows, clues, role);
    // Two lists such as ['A', 'B'] may be the rows of one board.
    const bool is_thin = (rows.size() == 1 || rows[0].cells.size() == 1) && !clues.size() &&
                         !contains_any(code_line_.text, {"\"board\"", "\"final\""});
    if (std::exchange(follows_thin_list_, is_thin) && is_thin)
      refuse(rows[0].place.line,
             "could be a board or one more row; put each board in one list, after 'm n'");
    // One row that is not in a list may belong with the lines round it.
    const bool loose = rows.size() == 1 && !contains_any(code_line_.text, {"[", "{"});
    if (loose) pass_over(code_line_);
    finish_rows();
    take_whole_board(rows, clues, heading_ == Role::result ? heading_ : role);
    if (loose) gap_.note = code_line_;
    code_line_.form = Form::one_line_board;
  }

  void continue_code() {
    if (code_->step()) return;
    std::optional<Row> row = std::move(code_->lone_row);
    code_.reset();
    if (row) return take_row(std::move(*row));
    if (code_line_.form == Form::code) pass_over(std::move(code_line_));
  }

  // The line directly above a row: its label may have the board's first row after it.
  void take_note_above(const Line& note, const Row& row) {
    if (gap_.signs > note.number || !has_row_like(note, row.cells))
      return require_apart(note, row.cells, true);
    const Role role = note.text.starts_with("```") ? Role::input : note.label();
    if (role == Role::result && last_input_ &&
        could_be_left_of(*last_input_, {note.rows[0], row})) {
      heading_ = role;
    } else if (role != Role::input && role != Role::heading) {
      refuse(note.number, "may have a row after its label; part them, or start it with '# '");
    }
    take_row(note.rows[0]);
  }

  void take_row(Row row) {
    if (!gap_.board_above.empty())
      refuse(row.place.line - 1, "has separators, unlike the row below it");
    if (const std::optional<Line> note = std::exchange(gap_.note, std::nullopt)) {
      gap_.far_note.reset();
      take_note_above(*note, row);
    }
    if (!rows_.empty() && starts_new_board(row)) finish_rows();
    if (rows_.size() == 1) spacing_ = gap_.blanks;
    ruled_ = rows_.empty() || (ruled_ && gap_.ruler != 0);
    if (rows_.empty()) {
      above_ = std::move(gap_);
      role_ = heading_ == Role::remark ? heading_ : std::exchange(heading_, Role::none);
    }
    gap_ = {};
    append(rows_, std::move(row));
  }

  // One of the two may be a word, such as "done".
  static bool is_written_otherwise(const Row& one, const Row& other) {
    return one.spaced != other.spaced || (has_lower(one.cells) && has_upper(other.cells)) ||
           (has_upper(one.cells) && has_lower(other.cells));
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
    if (is_board(rows, role_)) require_clear_start(rows);
    if (const auto row = std::ranges::adjacent_find(rows, is_written_otherwise);
        row != rows.end()) {
      to_board(rows, above_.clues);  // Its own errors say more.
      refuse(row[1].place.line, "is written unlike the row above; mend it, or start it with '# '");
    }
    take_board(rows, above_.clues, role_);
  }

  void require_clear_start(const Draft& rows) {
    const Size size{static_cast<int>(rows.size()), static_cast<int>(rows.back().cells.size())};
    const bool stated = above_.clues.size().has_value();
    const bool lone = size.rows == 1 && !stated;
    if (above_.far_note && (lone || (size.rows > 1 && spacing_ > 0)))
      require_apart(*above_.far_note, rows[0].cells, false);
    const bool follows = !stated && size.columns == before_.columns;
    if (lone && follows)
      unclear(rows[0].place.line, "could be a board of one row or the end of the board above");
    if (lone && (boards_ != 0 || !source_.at_end()))
      refuse(rows[0].place.line,
             "could be a note or a board; start it with '# ', or put '1 N' above it");
    // A spreadsheet easily gets an empty row, and boards of one width are mostly of one height.
    if (rows[0].spaced && follows && size.rows != before_.rows)
      refuse(rows[0].place.line,
             "may go on with the board above; join them, or put 'm n' above it");
    before_ = stated ? Size() : size;
  }

  void take_whole_board(const Draft& rows, const SizeClues& clues, Role role) {
    take_board(rows, clues, role);
    gap_ = {};
    before_ = {};
    heading_ = role == Role::remark ? role : Role::none;
  }

  [[nodiscard]] bool is_board(const Draft& rows, Role role) const {
    if (role == Role::result && last_input_) return !could_be_left_of(*last_input_, rows);
    return role != Role::remark;
  }

  // Every form ends here.
  void take_board(const Draft& rows, const SizeClues& clues, Role role) {
    std::string what = role == Role::remark ? "remark" : "result";
    if (is_board(rows, role)) {
      if (role == Role::result && last_input_)
        refuse(rows[0].place.line,
               "is labelled as a result, but cannot be that of the board before; change its label");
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

  [[noreturn]] static void unclear(long line, const std::string& cause) {
    refuse(line, cause + "; put a blank line only between boards, or 'm n' above each");
  }

  Source source_;
  std::string prefix_;
  std::deque<Board> ready_;
  std::string error_;
  long boards_;
  std::optional<Board> last_input_;  // What a result would be the result of.
  Role heading_ = Role::none;        // Of the title that the coming rows stand under.
  Size before_;                      // Of the board before, if no note follows it.

  Interlude above_;
  Draft rows_;              // The board in hand.
  Role role_ = Role::none;  // Of its heading.
  bool ruled_ = false;      // Each of its rows has had a ruler under it.
  long spacing_ = 0;        // The blank lines between its first two rows.
  Interlude gap_;

  std::optional<CodeReader> code_;
  Line code_line_;
  bool follows_thin_list_ = false;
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
