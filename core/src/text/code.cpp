#include "code.hpp"

#include "characters.hpp"
#include "line.hpp"

namespace friends4::text {
namespace {

using Kind = Token::Kind;

constexpr std::size_t deepest_nesting = 64;
constexpr std::size_t most_fallbacks = 16;

[[noreturn]] void refuse_list(long line, const std::string& cause) {
  throw InvalidBoard("the list that opens at line " + std::to_string(line) + " " + cause);
}

bool names_input(std::string_view key) {
  return key.empty() ||
         (contains_any(key, {"board", "rows", "grid", "map", "input"}) && !names_result(key));
}

bool is_capital_item(const Token& item) { return is_capital_row(item.text); }

// As against a list of colours, or of tags in lower case.
bool is_surely_a_board(const std::vector<Token>& items) {
  const auto is_like_first = [&](const Token& item) {
    return is_capital_item(item) && item.text.size() == items[0].text.size();
  };
  if (items.size() == 1)
    return !has_lower(items[0].text.substr(0, items[0].text.find('\\'))) &&
           contains_any(items[0].text, {"/", "\\n"}) && is_cell(items[0].text[0]);
  return items[0].text.size() > 1 && std::ranges::all_of(items, is_like_first);
}

// Strings are rows. Bare words are only where they cannot well be a program's names.
bool is_list_of_rows(const std::vector<Token>& items, char bracket, bool subscript) {
  const auto strings = std::ranges::count(items, Kind::string, &Token::kind);
  if (strings > 0)
    return bracket != '(' || strings > 1 || std::ranges::any_of(items, is_capital_item);
  if (bracket == '(' || (subscript && items.size() == 1)) return false;
  return std::ranges::any_of(items, is_capital_item) ||
         (items.size() > 1 &&
          std::ranges::all_of(items, [](const Token& item) { return is_cells(item.text); }));
}

Draft to_draft(const std::vector<Token>& items) {
  Draft draft;
  const bool quoted = std::ranges::count(items, Kind::string, &Token::kind) > 0;
  for (const Token& item : items) {
    if (quoted && item.kind == Kind::word && has_lower(item.text) && is_cells(item.text)) {
      refuse(item.place.line, "has the name " + item.text.substr(0, 40) + " among its rows");
    }
    const std::vector<Field> fields = split_fields(item.text, item.place.column);
    WrittenRow row = fields.empty() ? WrittenRow{} : read_row(item.text, fields);
    if (items.size() == 1 && fields.size() > 1 && !row.spaced) {  // "CCBDE/AAADE"
      for (const Field& field : fields)
        draft.add_row({std::string(field.text), field.column}, item.place.line);
    } else {
      draft.add_row(std::move(row), item.place.line);
    }
  }
  return draft;
}

}  // namespace

CodeReader::CodeReader(Source& source, SizeClues& clues)
    : source_(source), outer_clues_(clues), frames_(1) {
  frames_[0].clues = clues;
}

std::optional<Board> CodeReader::next() {
  while (ready_.empty() && !finished_) take(next_token(source_));
  if (ready_.empty()) return std::nullopt;
  Board board = std::move(ready_.front());
  ready_.pop_front();
  return board;
}

void CodeReader::take(Token token) {
  if (token.kind == Kind::assignment) {
    Frame& frame = frames_.back();
    // In `int board[4][5] = ...` there is no name just before the sign, and the value is nameless.
    frame.next_key = value_ ? in_lower_case(value_->text) : "";
    frame.has_keys = true;
    value_.reset();
    return;
  }
  const bool after_name = value_ && value_->kind == Kind::word;
  // A word before a bracket names a function or a type: it is no value.
  if (value_ && !(token.kind == Kind::open && after_name && token.glued))
    take_value(std::move(*value_));
  value_.reset();

  if (token.kind == Kind::open) {
    if (frames_.size() > deepest_nesting) {
      refuse(token.place.line,
             "nests brackets more than " + std::to_string(deepest_nesting) + " deep");
    }
    frames_.push_back({.bracket = token.text[0],
                       .line = token.place.line,
                       .subscript = after_name && token.glued,
                       .key = frames_.size() > 1 ? std::exchange(frames_.back().next_key, "") : "",
                       .next_key = {}});
  } else if (token.kind == Kind::close) {
    if (frames_.size() > 1) close(token);
  } else if (token.kind == Kind::end_of_text && frames_.size() > 1) {
    refuse_list(frames_.back().line, "never closes; the text may be cut off");
  } else if (token.kind == Kind::end_of_text || token.kind == Kind::end_of_line) {
    if (frames_.size() > 1) return;
    Draft& rows = frames_[0].matrix;
    if (rows.rows() == 1) row_ = WrittenRow{.cells = std::string(rows.row(0)), .spaced = true};
    if (rows.rows() > 1) emit(std::move(rows));
    flush(frames_[0]);
    // A number after a board is its answer. In prose, as in "Example 1 (4 rounds)", it is no size.
    const bool sizes = !frames_[0].has_boards && frames_[0].has_keys;
    outer_clues_ = sizes || row_           ? frames_[0].clues
                   : frames_[0].has_boards ? SizeClues()
                                           : outer_clues_;
    finished_ = true;
  } else {
    value_ = std::move(token);
  }
}

void CodeReader::take_value(Token token) {
  Frame& frame = frames_.back();
  const std::string key = std::exchange(frame.next_key, "");
  if (token.kind == Kind::number && !key.empty() && key != "input") {
    frame.clues.add(key, to_number(token.text), token.place.line);
    // In `m, n = 4, 5` the name before the sign is not the first number's.
    if (frames_.size() == 1) frame.clues.add(to_number(token.text), token.place.line);
  } else if (token.kind == Kind::number && (frame.items.empty() || frame.bracket == '(')) {
    frame.clues.add(to_number(token.text), token.place.line);
  } else if (!key.empty() && frame.bracket == '[' && is_capital_item(token)) {
    refuse(token.place.line, "has a label within a list of rows; take it out");
  } else if (token.kind == Kind::string && !key.empty()) {
    if (names_input(key) && has_upper(token.text) &&
        !has_lower(token.text.substr(0, token.text.find('\\')))) {
      take_board(to_draft({token}), key);
    } else if (!names_result(key) && frames_.size() > 1 && is_surely_a_board({token})) {
      frame.others.push_back({std::move(token)});
    }
  } else if (frames_.size() > 1 && key.empty() && !frame.has_boards) {
    if (frame.items.size() > max_side) {
      refuse_list(frame.line,
                  "is too long; a board has at most " + std::to_string(max_side) + " a side");
    }
    if (token.text.size() > 4 * max_side) to_draft({token});  // Refuses it before more are held.
    frame.items.push_back(std::move(token));
  } else if (token.kind == Kind::string && is_capital_item(token)) {
    refuse(token.place.line,
           "has the row \"" + token.text.substr(0, 40) + "\" outside the list of rows");
  }
}

void CodeReader::close(const Token& token) {
  Frame& frame = frames_.back();
  if (std::string_view("([{").find(frame.bracket) != std::string_view(")]}").find(token.text[0])) {
    throw InvalidBoard("'" + token.text + "' at line " + std::to_string(token.place.line) +
                       " does not close the '" + frame.bracket + "' at line " +
                       std::to_string(frame.line));
  }
  flush(frame);
  Frame list = std::move(frame);
  frames_.pop_back();
  take_list(std::move(list));
}

void CodeReader::take_list(Frame list) {
  Frame& outer = frames_.back();
  if (!list.matrix.empty()) {
    if (!list.items.empty() && is_list_of_rows(list.items, list.bracket, false)) {
      refuse_list(list.line, "mixes rows with lists of cells");
    }
    if (list.clues.stated()) outer.clues = list.clues;
    if (!names_result(list.key) || !(outer.has_boards || outer.held))
      take_board(std::move(list.matrix), list.key);
    return;
  }
  if (list.has_boards) {
    outer.has_boards = true;
    return;
  }
  const auto is_quoted_row = [](const Token& item) {
    return item.kind == Kind::string && is_capital_item(item);
  };
  if (list.has_keys && list.bracket != '(' && std::ranges::any_of(list.items, is_quoted_row))
    refuse_list(list.line, "has ':' or '=' among its rows; take that out");
  if (list.has_keys || !is_list_of_rows(list.items, list.bracket, list.subscript)) return;

  if (is_one_row(list, outer)) {
    WrittenRow row{
        .cells = {}, .column = list.items[0].place.column, .spaced = list.items.size() > 1};
    for (const Token& item : list.items) row.cells += item.text;
    outer.matrix.add_row(std::move(row), list.line);
  } else if (names_input(list.key)) {
    if (list.clues.stated()) outer.clues = list.clues;
    take_board(to_draft(list.items), list.key);
  } else {
    (names_result(list.key) ? outer.results : outer.others).push_back(std::move(list.items));
    if (outer.others.size() + outer.results.size() < most_fallbacks) return;
    flush(outer);
    outer.has_boards = false;  // The names are the boards' own, so later ones count too.
  }
}

// ['A', 'B'] and list("AB") are rows of a board; ["A", "B"] and ["AB"] are JSON for whole boards.
bool CodeReader::is_one_row(const Frame& list, const Frame& outer) const {
  const bool json = list.bracket != '(' && list.items[0].quote == '"';
  const bool named = !list.key.empty() && list.bracket != '(';
  if (named || list.clues.stated()) return false;
  if (list.items.size() == 1 && list.bracket == '(') return is_cells(list.items[0].text);
  const auto is_cell_item = [](const Token& item) { return character_count(item.text) == 1; };
  if (!std::ranges::all_of(list.items, is_cell_item) &&
      (json || list.items.size() > 1 || !is_cells(list.items[0].text)))
    return false;
  if (!outer.matrix.empty()) return true;
  if (frames_.size() == 1) return !json && !outer.has_keys;
  return outer.subscript ? outer.bracket != '(' : !outer.has_keys && !outer.clues.stated();
}

void CodeReader::take_board(Draft draft, const std::string& key) {
  Frame& frame = frames_.back();
  if (frame.held) emit(*std::exchange(frame.held, std::nullopt));
  if (key.empty()) {
    emit(std::move(draft));
  } else {
    frame.held = std::move(draft);
  }
}

void CodeReader::flush(Frame& frame) {
  if (frame.held) emit(*std::exchange(frame.held, std::nullopt));
  // Lists under other names are boards if nothing is named as one. Results come last of all.
  const auto others = std::exchange(frame.others, {});
  const auto results = std::exchange(frame.results, {});
  const auto sure = std::ranges::find_if(others, is_surely_a_board);
  if (sure != others.end() &&
      (frame.has_boards || !std::ranges::all_of(others, is_surely_a_board))) {
    refuse(sure->front().place.line,
           "has several lists, and it is unclear which are boards; put 'board' in the name of each "
           "that is");
  }
  if (frame.has_boards) return;
  for (const auto& items : sure != others.end() || results.empty() ? others : results)
    emit(to_draft(items));
}

// The size is the one stated nearest, and serves for one board.
void CodeReader::emit(Draft draft) {
  std::optional<StatedSize> stated;
  for (Frame& frame : frames_) {
    if (const auto inner = std::exchange(frame.clues, {}).stated()) stated = inner;
  }
  frames_.back().has_boards = true;
  ready_.push_back(draft.to_board(stated));
}

}  // namespace friends4::text
