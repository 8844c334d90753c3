// Takes the text line by line, and tells boards from results and remarks by their labels.
#include <friends4/text.hpp>

#include <deque>
#include <sstream>

#include "code.hpp"
#include "core/src/cells.hpp"
#include "row_group.hpp"

namespace friends4 {

using namespace text;

class BoardReader::Parser {
 public:
  Parser(std::istream& input, std::string name, const Bookmark& start)
      : source_(input, start),
        error_prefix_(name.empty() ? "" : std::move(name) + ": "),
        board_count_(start.last_board ? 1 : 0),
        last_input_board_(start.last_board),
        gap_{.previous_size = start.last_board ? start.last_board->size() : Size()} {}

  std::optional<Board> next() {
    try {
      while (ready_.empty() && error_.empty() && !ended_) code_ ? take_code_token() : take_line();
    } catch (const InvalidBoard& error) {
      error_ = error_prefix_ + error.what();  // Throw it after the boards that came before it.
    }
    if (ready_.empty() && !error_.empty()) throw InvalidBoard(error_);
    if (ready_.empty()) return std::nullopt;
    std::optional<Board> board = std::move(ready_.front());
    ready_.pop_front();
    return board;
  }

  Listener explain;  // If set, it is told what each line was taken for.

 private:
  // Reads the next line, and hands it on by its form. Code is left unread, for `code_` to tokenise.
  void take_line() {
    if (source_.at_end()) return finish_text();
    if (try_take_plain_board()) return;
    line_ = read_line(source_.peek_line(), source_.place());
    const bool is_code = line_.form == Form::code;
    if (!is_code && source_.peek_line().size() == Source::max_line_bytes)
      refuse(line_.number, "is 64 KB or longer; give each row of at most 4096 cells its own line");
    if (!is_code) source_.skip_line();
    if (is_comment_of_hashes()) line_.form = Form::comment;
    if (explain) explain(line_.number, form_names[static_cast<int>(line_.form)]);
    if (is_code) {
      code_.emplace(source_, gap_.clues, std::bind_front(&Parser::take_board_from_code, this));
      return;
    }
    if (line_.form == Form::signs || line_.form == Form::numbers || line_.is_prose())
      return take_note();
    heading_role_ = heading_role_after(line_, heading_role_);
    if (line_.form == Form::blank) return take_blank();
    if (line_.form == Form::row) return take_row(std::move(line_.rows[0]));
    if (line_.is_one_line_board()) return take_one_line_board();
    (line_.form == Form::comment ? gap_.comment_line : gap_.ruler_line) = line_.number;
  }

  // The fast path for plain rows in capitals. Takes a whole board, or nothing if it returns false.
  bool try_take_plain_board() {
    const bool has_row_above = group_ || (gap_.line_above && !gap_.line_above->rows.empty());
    if (explain || has_row_above || is_remark_or_result(heading_role_)) return false;
    std::string_view text;
    PlainRows rows{.size = {}, .needs_more_text = true};
    for (std::size_t wanted = max_side + 2; rows.needs_more_text; wanted = 2 * text.size()) {
      text = source_.peek(wanted);
      rows = find_plain_rows(text);
      if (text.size() < wanted) break;  // The input has ended.
    }
    Board board = BoardWriter::blank();
    const std::optional<Size> stated = gap_.clues.stated_size();
    if ((stated && stated != rows.size) || !rows.read(text, board)) return false;
    const std::string_view top_row = text.substr(0, board.columns());
    if (gap_.line_above) require_no_row_hidden_in(*gap_.line_above, top_row, /*adjacent=*/true);
    source_.skip_lines(rows.size.rows, rows.bytes());
    last_input_board_ = board;
    ++board_count_;
    ready_.push_back(std::move(board));
    gap_ = {.previous_size = stated ? Size() : rows.size};
    return true;
  }

  // "###" may be a row of empty cells, or the border of a comment. It is a border if a comment
  // follows it, or if it follows a comment and differs in width from the next line.
  bool is_comment_of_hashes() {
    if (line_.bulleted || !line_.text.starts_with('#')) return false;
    if (line_.text.find_first_not_of("# ") != std::string::npos) return false;
    const std::string_view next_line = source_.peek_line();
    const bool under_comment = gap_.comment_line != 0 && gap_.comment_line + 1 == line_.number;
    return is_comment(next_line) || (under_comment && next_line.size() != line_.text.size());
  }

  void take_blank() {
    ++gap_.blanks;
    if (group_ && group_->ends_at_blank(gap_)) finish_group();
    std::optional<Line> above = std::exchange(gap_.line_above, std::nullopt);
    if (above && !above->is_one_line_board()) gap_.note_above_blank = std::move(above);
  }

  // Takes a line that has no board: signs, numbers, a title, a note or other code. Throws if it may
  // hide rows. Otherwise it ends the board above, and may give the size or the heading of the next.
  void take_note() {
    if (group_ && !group_->has_all_stated_rows())
      require_no_row_hidden_in(line_, group_->rows.back().cells, /*adjacent=*/gap_.blanks == 0);
    require_no_board_hidden_in(line_, gap_.line_above);
    if (line_.form == Form::signs) {  // Only the next row shows whether signs end the board.
      gap_.signs_line = line_.number;
      if (!gap_.line_above) gap_.line_above = line_;
      return;
    }
    finish_group();
    gap_.previous_size = {};
    if (line_.form != Form::numbers) line_.numbers.clear();
    for (const int value : line_.numbers) gap_.clues.add_number("", value, line_.number);
    if (line_.is_size()) gap_.size_line = line_.number;
    heading_role_ = heading_role_after(line_, heading_role_);
    gap_.line_above = line_;
  }

  void take_row(Row row) {
    if (const std::optional<Line> above = std::exchange(gap_.line_above, std::nullopt))
      take_or_check_line_above(*above, row);
    if (group_ && group_->ends_before(row, gap_)) finish_group();
    if (group_ && group_->role == Role::remark && heading_role_ != Role::remark)
      refuse(row.place.line, "could be a row or an item of the list above; put 'board:' above it");
    if (!group_) {
      group_ = {.gap_above = gap_, .role = heading_role_};
      if (heading_role_ != Role::remark) heading_role_ = Role::none;  // A remark covers its list.
    }
    group_->add(std::move(row), std::exchange(gap_, {}));
  }

  // A note like "Input: CCBDE" above `row` gives the board's first row. Others must hide no row.
  void take_or_check_line_above(const Line& note, const Row& row) {
    if (note.is_one_line_board()) refuse(note.number, "has separators, unlike the row below it");
    gap_.note_above_blank.reset();
    if (gap_.signs_line > note.number || !has_labelled_row_like(note, row.cells))
      return require_no_row_hidden_in(note, row.cells, /*adjacent=*/true);
    const Role role = note.text.starts_with("```") ? Role::input : note.label_role();
    if (role != Role::input && role != Role::heading && !is_result_to_skip(role))
      refuse(note.number, "may have a row after its label; part them, or start it with '# '");
    if (is_result_to_skip(role)) heading_role_ = role;
    take_row(note.rows[0]);
  }

  // Takes a line like "AB/CD". Throws if it could be a title, or continue the line above.
  void take_one_line_board() {
    if (group_ && gap_.blanks == 0) refuse(line_.number, "has separators, unlike the row above it");
    // After "AB/CD/", "EF/GH" may be more of the same board, but "EF/GH/" is another.
    const std::optional<Line>& above = gap_.line_above;
    const char ending = above && above->is_one_line_board() ? above->text.back() : ' ';
    if (is_one_of(ending, ",/") && is_one_of(ending, line_.text) && line_.text.back() != ending)
      refuse(line_.number, "may go on with the board above; put brackets round each board");
    const bool is_two_words = line_.rows.size() == 2 && !contains_any(line_.text, {"/", ",", ";"});
    if (is_two_words && line_.numbers.empty())
      refuse(line_.number, "could be a title or a board; start it with '# ', or write AB/CD");
    for (const int value : line_.numbers) gap_.clues.add_number("", value, line_.number);
    finish_group_and_take_board(line_.rows, gap_.clues, heading_role_);
    gap_.line_above = std::move(line_);
  }

  // If the statement ends here and had no board, it is taken as a single row, or else as a note.
  void take_code_token() {
    if (const bool statement_goes_on = code_->take_next_token(); statement_goes_on) return;
    const std::optional<Row> lone_row = code_->finish_statement();
    code_.reset();
    if (lone_row) return take_row(*lone_row);
    if (!line_.is_one_line_board()) take_note();
  }

  void take_board_from_code(const Draft& rows, const SizeClues& clues, Role role) {
    if (role == Role::remark) return queue_or_skip_board(rows, clues, role);
    // A thin list like ['A', 'B'] may be only a row, so two in succession may be one board or two.
    const bool is_thin = (rows.size() == 1 || rows[0].cells.size() == 1) && !clues.stated_size() &&
                         !contains_any(line_.text, {"\"board\"", "\"final\""});
    if (std::exchange(last_list_was_thin_, is_thin) && is_thin)
      refuse(rows[0].place.line,
             "could be a board or one more row; put each board in one list, after 'm n'");
    // The row in `board = "AB"` may belong with the rows above or below, so check it like a note.
    const bool is_row_without_list = rows.size() == 1 && !contains_any(line_.text, {"[", "{"});
    if (is_row_without_list) take_note();
    finish_group_and_take_board(rows, clues, heading_role_ == Role::result ? heading_role_ : role);
    if (is_row_without_list) gap_.line_above = line_;
    line_.form = Form::one_line_board;  // Tell `take_code_token` that there was a board.
  }

  void finish_group_and_take_board(const Draft& rows, const SizeClues& clues, Role role) {
    finish_group();
    queue_or_skip_board(rows, clues, role);
    gap_ = {};
    heading_role_ = role == Role::remark ? role : Role::none;  // A remark covers all its items.
  }

  void finish_group() {
    const std::optional<RowGroup> group = std::exchange(group_, std::nullopt);
    if (!group) return;
    const bool is_only_board = board_count_ == 0 && ended_;
    if (counts_as_board(group->role)) group->require_unambiguous_start(is_only_board);
    group->require_rows_written_alike();
    queue_or_skip_board(group->rows, group->gap_above.clues, group->role);
    if (!group->has_stated_size()) gap_.previous_size = group->size();
  }

  void finish_text() {
    ended_ = true;
    finish_group();
    if (gap_.size_line != 0) refuse(gap_.size_line, "states a size, but no board follows");
    if (board_count_ == 0) throw InvalidBoard("no board found; write one row of letters to a line");
  }

  // Rows labelled as a result are skipped only after an input. Without one, they are the boards.
  [[nodiscard]] bool is_result_to_skip(Role role) const {
    return role == Role::result && last_input_board_;
  }
  [[nodiscard]] bool counts_as_board(Role role) const {
    return role != Role::remark && !is_result_to_skip(role);
  }

  // Queues the rows as a board, unless they are a remark or the result of the board before.
  void queue_or_skip_board(const Draft& rows, const SizeClues& clues, Role role) {
    if (is_result_to_skip(role) && !could_be_result_of(*last_input_board_, rows))
      refuse(rows[0].place.line,
             "is labelled as a result, but cannot be that of the board before; change its label");
    std::string taken_for = role == Role::remark ? "remark" : "result";
    if (counts_as_board(role)) {
      ready_.push_back(to_board(rows, clues));
      if (role != Role::result) last_input_board_ = ready_.back();
      taken_for = "board " + std::to_string(++board_count_);
      if (explain && clues.stated_size()) explain(clues.line, "size of " + taken_for);
    }
    if (!explain) return;
    for (const Row& row : rows) explain(row.place.line, taken_for);
  }

  Source source_;
  std::string error_prefix_;
  std::deque<Board> ready_;  // The boards that `next` has yet to return.
  std::string error_;
  bool ended_ = false;
  long board_count_;
  std::optional<Board> last_input_board_;  // Rows labelled as a result are checked against it.
  Role heading_role_ = Role::none;         // The role of the title that the next rows stand under.
  bool last_list_was_thin_ = false;
  std::optional<RowGroup> group_;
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

void BoardReader::explain_to(Listener listener) { parser_->explain = std::move(listener); }

std::vector<Board> parse_boards(std::string_view text) {
  std::istringstream input{std::string(text)};
  BoardReader reader(input, "");
  std::vector<Board> boards;
  while (std::optional<Board> board = reader.next()) boards.push_back(std::move(*board));
  return boards;
}

}  // namespace friends4
