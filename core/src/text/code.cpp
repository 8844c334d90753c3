#include "code.hpp"

namespace friends4::text {
namespace {

constexpr std::size_t most_lists_held = 16;

[[noreturn]] void refuse_list(long line, const std::string& cause) {
  throw InvalidBoard("the list that opens at line " + std::to_string(line) + " " + cause);
}

[[noreturn]] void refuse_unnamed(const Draft& rows) {
  refuse(rows[0].place.line,
         "has a list that may be a board; put 'board' or else 'tags' in its name");
}

bool names_input(std::string_view key) { return key.empty() || role_of(key) == Role::input; }

bool is_string(const Token& item) { return item.kind == Token::Kind::string; }
bool is_capitals(const Token& item) { return is_cells(item.text) && !has_lower(item.text); }
bool is_quoted_row(const Token& item) { return is_string(item) && is_capitals(item); }
bool in_capitals(const Draft& rows) { return std::ranges::none_of(rows, has_lower, &Row::cells); }

// Strings are rows. Bare words are only where they cannot well be a program's names.
bool is_list_of_rows(const std::vector<Token>& items, char bracket, bool subscript) {
  const auto strings = std::ranges::count_if(items, is_string);
  const bool capitals = std::ranges::any_of(items, is_capitals);
  if (strings > 0) return bracket != '(' || strings > 1 || capitals;
  if (bracket == '(' || (subscript && items.size() == 1)) return false;
  return capitals || (items.size() > 1 && std::ranges::all_of(items, is_cells, &Token::text));
}

// A lone string may hold all the rows, but in lower case it could be a sentence.
Draft rows_of(const std::vector<Token>& items, bool named) {
  const bool several = items.size() == 1 && (named || !has_lower(items[0].text) ||
                                             contains_any(items[0].text, {"/", "\\n"}));
  Draft rows;
  for (const Token& item : items)
    std::ranges::move(rows_in(item.text, item.place, several), std::back_inserter(rows));
  return rows;
}

// Such as null, which would pass for a row in lower case.
void require_no_names(const std::vector<Token>& items) {
  if (std::ranges::none_of(items, is_string)) return;
  for (const Token& item : items) {
    if (!is_string(item) && has_lower(item.text) && is_cells(item.text))
      refuse(item.place.line, "has the name " + item.text.substr(0, 40) + " among its rows");
  }
}

// The reader runs no code, so it must not take a part of such a board for the whole.
[[noreturn]] void refuse_computed(long line) {
  refuse(line, "has code that repeats or joins rows; write out each row");
}

// As in `4 * [...]`, `a + [...]` and `.fill(...)`, but not `C++ [...]` or `char*[]`.
bool computes_with_next(std::string_view word) {
  for (const char* call : {".fill", ".nCopies", ".concat", ".repeat"}) {
    if (word.ends_with(call)) return true;
  }
  return is_one_of(word.back(), "*+") && !contains_any(word, {"**", "++", "char"});
}

// As in `[...] * 4`, `[...] + b` and `["AB" for ...]`, but not Markdown's `*[...]*`.
bool computes_with_previous(std::string_view text, char enclosing_bracket) {
  text = without_indent(text);
  if (text.starts_with('*')) {
    const std::string_view factor = without_indent(text.substr(1));
    return !factor.empty() &&
           (std::isalnum(static_cast<unsigned char>(factor[0])) != 0 || factor[0] == '(');
  }
  return prefix_length(text, {"+", ".concat(", ".repeat("}) != 0 ||
         (enclosing_bracket == '[' && text.starts_with("for "));
}

}  // namespace

bool CodeReader::step() {
  Token token = next_token(source_);
  std::optional<Token> value = std::exchange(value_, std::nullopt);
  Frame& frame = frames_.back();
  const bool nested = frames_.size() > 1;
  if (token.kind == Token::Kind::assignment) {
    // In `int board[4][5] = ...` there is no name just before the sign, and the value is nameless.
    frame.next_key = value ? value->text : "";
    if (!nested) role_ = role_of(frame.next_key);
    frame.has_keys = true;
    return true;
  }
  // A word before a bracket names a function or a type: it is no value.
  const bool subscript =
      token.kind == Token::Kind::open && token.glued && value && value->kind == Token::Kind::word;
  const bool follows_operator = value && value->kind == Token::Kind::word &&
                                computes_with_next(value->text) &&
                                !(value->text == "*" && tokens_ == 1);  // That is a bullet.
  if (token.kind != Token::Kind::end_of_line) ++tokens_;
  if (is_quoted_row(token)) require_not_computed(token.place.line, follows_operator);
  if (value && !subscript) read_value(std::move(*value));

  if (token.kind == Token::Kind::open) {
    if (frames_.size() > 64) refuse(token.place.line, "nests brackets more than 64 deep");
    if (token.text == "(" && role_ == Role::result) role_ = Role::none;  // It names the call's.
    const std::string key = nested ? std::exchange(frame.next_key, "") : "";
    frames_.push_back(
        {token.text[0], token.place.line, subscript, key, key.empty() ? frame.name : key});
    frames_.back().follows_operator = follows_operator;
    frames_.back().first_token = tokens_;
  } else if (token.kind == Token::Kind::close) {
    if (nested) read_list(close_frame(token));
  } else if (token.kind != Token::Kind::end_of_line && token.kind != Token::Kind::end_of_text) {
    value_ = std::move(token);
  } else if (!nested) {
    if (frame.matrix.size() == 1) lone_row = frame.matrix[0];
    if (frame.matrix.size() > 1) offer(std::move(frame.matrix), "", "");
    settle(frame);
    // A number after a board is its answer. In prose, as in "Example 1 (4 rounds)", it is no size.
    if (lone_row || (frame.has_keys && !frame.best)) outer_clues_ = frame.clues;
    return false;
  } else if (token.kind == Token::Kind::end_of_text) {
    refuse_list(frame.line, "never closes; the text may be cut off");
  }
  return true;
}

// As in `vector<string> board(4, "AAAA")`.
bool CodeReader::Frame::is_count_and_row() const {
  const bool has_one_number = clues.last_two.rows < 0 && clues.last_two.columns >= 0;
  const bool has_one_row =
      items.size() + matrix.size() == 1 && (items.empty() || is_cells(items[0].text));
  return bracket == '(' && has_rows && has_one_number && has_one_row;
}

void CodeReader::require_not_computed(long line, bool follows_operator) const {
  constexpr std::size_t room_for_operator = 32;
  if (follows_operator ||
      computes_with_previous(source_.ahead(room_for_operator), frames_.back().bracket))
    refuse_computed(line);
}

// To pass over an empty board would give each later answer to the wrong one.
void CodeReader::require_no_empty_board(const Frame& list) {
  Frame& outer = frames_.back();
  const bool holds_nothing =
      list.bracket != '(' && !list.subscript && tokens_ == list.first_token + 1;
  const bool is_an_item = frames_.size() > 1 && outer.bracket != '(' && !outer.has_keys;
  const bool is_whole_line = tokens_ == 2 && source_.line().empty();
  if (holds_nothing && (list.key.empty() ? is_whole_line : names_input(list.key)))
    refuse_list(list.line, "has no rows");
  if (list.has_lists && list.empty_item_line != 0)
    refuse(list.empty_item_line, "has an empty string among its boards; take it out");
  if (holds_nothing && is_an_item) outer.empty_item_line = list.line;
  if (outer.empty_item_line != 0 && (outer.has_rows || list.has_rows))
    refuse_list(outer.empty_item_line, "has no rows, unlike those beside it; take it out");
}

// A number may be a side of the next board. False if it stands among the rows of a list instead.
bool CodeReader::read_size(const Token& number, const std::string& name) {
  Frame& frame = frames_.back();
  const bool named = !name.empty() && name != "input";
  if (!named && !frame.items.empty() && frame.bracket != '(') return false;
  if (named) frame.clues.add(name, to_number(number.text), number.place.line);
  // In `m, n = 4, 5` the name before the sign is not the first number's.
  if (!named || frames_.size() == 1) frame.clues.add("", to_number(number.text), number.place.line);
  return true;
}

// A string with a name is a whole board, and one without is an item of the list round it.
void CodeReader::read_value(Token token) {
  Frame& frame = frames_.back();
  const bool nested = frames_.size() > 1;
  const long line = token.place.line;
  const std::string key = std::exchange(frame.next_key, "");
  if (token.kind == Token::Kind::number && read_size(token, in_lower_case(key))) return;
  if (key.empty() && frame.bracket == '[' && token.text.empty()) frame.empty_item_line = line;
  if (!key.empty() && frame.bracket == '[' && is_capitals(token)) {
    refuse(line, "has a label within a list of rows; take it out");
  } else if (is_string(token) && !key.empty()) {
    Draft rows = rows_of({token}, false);
    const bool sure = names_input(key) && in_capitals(rows) && has_upper(token.text);
    if (sure || (is_rectangle(rows) && (nested || names_input(key))))
      offer(std::move(rows), key, sure || !names_input(key) ? key : "text");
  } else if (nested && key.empty() && !frame.best) {
    if (frame.items.size() > max_side)
      refuse_list(frame.line, "is too long; a board has at most 4096 a side");
    // This refuses it before more are held.
    if (token.text.size() > 4 * max_side) to_board(rows_of({token}, false), {});
    frame.items.push_back(std::move(token));
  } else if (is_quoted_row(token)) {
    refuse(line, "has the row \"" + token.text.substr(0, 40) + "\" outside the list of rows");
  }
}

// Hands on the boards that the innermost brackets hold, and refuses what only code could tell.
CodeReader::Frame CodeReader::close_frame(const Token& bracket) {
  if (!contains_any("()[]{}", {frames_.back().bracket + bracket.text}))
    refuse_list(frames_.back().line, "is closed by the '" + bracket.text + "' at line " +
                                         std::to_string(bracket.place.line));
  settle(frames_.back());
  if (frames_.back().has_lists && frames_.back().clues.size()) settle(enclosing_object());
  Frame list = std::move(frames_.back());
  frames_.pop_back();
  list.has_rows |= !list.has_keys && is_list_of_rows(list.items, list.bracket, list.subscript);
  if (list.has_rows) require_not_computed(list.line, list.follows_operator);
  if (list.is_count_and_row()) refuse_computed(list.line);
  require_no_empty_board(list);
  frames_.back().has_rows |= list.has_rows;
  if (list.best) frames_.back().best = Rank::named;
  return list;
}

// Brackets that have just closed hold one of three things that matter: lists of cells, which are a
// board; cells, which are one row of the list round them; or rows, which are a board.
void CodeReader::read_list(Frame list) {
  Frame& outer = frames_.back();
  Draft rows = std::move(list.matrix);
  if (!rows.empty() && is_list_of_rows(list.items, list.bracket, false))
    refuse_list(list.line, "mixes rows with lists of cells");
  if (rows.empty() && !has_written_rows(list)) return;
  if (rows.empty() && is_list_of_cells(list)) {
    Row row{"", {list.line, list.items[0].place.column}, list.items.size() > 1};
    for (const Token& item : list.items) row.cells += item.text;
    return append(outer.matrix, std::move(row));
  }
  if (rows.empty()) rows = rows_of(list.items, names_input(list.name));
  if (list.clues.size()) outer.clues = list.clues;
  offer(std::move(rows), list.key, list.name);
}

// Whether its own items are rows or cells, and not arguments, an object's members or a log's tag.
bool CodeReader::has_written_rows(const Frame& list) const {
  if (list.best || is_tag(list)) return false;
  const bool has_quoted_rows = std::ranges::any_of(list.items, is_quoted_row);
  if (list.has_keys && list.bracket != '(' && has_quoted_rows)
    refuse_list(list.line, "has ':' or '=' among its rows; take that out");
  if (list.has_keys || !is_list_of_rows(list.items, list.bracket, list.subscript)) return false;
  if (has_quoted_rows || names_input(list.name)) require_no_names(list.items);
  return true;
}

// One bare word in square brackets, known or before a sentence: "[INFO]", "[MAIN] started".
bool CodeReader::is_tag(const Frame& list) const {
  if (frames_.size() > 1 || list.bracket != '[' || list.items.size() != 1) return false;
  const std::string_view after = source_.ahead(80).substr(0, 80);
  const bool sentence = has_lower(after.substr(0, after.find_first_of("#/\r\n")));
  return !is_string(list.items[0]) && (sentence || is_known(list.items[0].text));
}

// ['A', 'B'] and list("AB") are rows of a board; ["A", "B"] and ["AB"] are JSON for whole boards.
bool CodeReader::is_list_of_cells(const Frame& list) const {
  const Frame& outer = frames_.back();
  const bool call = list.bracket == '(';
  const bool json = !call && list.items[0].double_quoted;
  const bool whole_row = list.items.size() == 1 && is_cells(list.items[0].text);
  if ((!call && !list.key.empty()) || list.clues.size()) return false;
  if (call && list.items.size() == 1) return whole_row;
  const auto is_one_cell = [](const Token& item) { return character_count(item.text) == 1; };
  if (!std::ranges::all_of(list.items, is_one_cell) && (json || !whole_row)) return false;
  // It looks like a row. It is one after other such rows, or where nothing names or sizes a board.
  if (!outer.matrix.empty()) return true;
  if (frames_.size() == 1) return !json && !outer.has_keys;
  return outer.subscript ? outer.bracket != '(' : !outer.has_keys && !outer.clues.size();
}

// What stands under a name such as "steps" competes with the other members of that object.
CodeReader::Frame& CodeReader::enclosing_object() {
  return *std::ranges::find_if(frames_.rbegin(), frames_.rend(), names_input, &Frame::name);
}

void CodeReader::offer(Draft rows, const std::string& key, const std::string& name) {
  const Role role = name.empty() ? role_ : role_of(name);
  if (role == Role::remark) return found_(rows, {}, role);
  frames_.back().has_lists = true;
  const Rank rank = names_input(name)                         ? Rank::named
                    : role == Role::result                    ? Rank::result
                    : in_capitals(rows) || is_rectangle(rows) ? Rank::unnamed
                                                              : Rank::words;
  Frame& owner = rank == Rank::named ? frames_.back() : enclosing_object();
  if (rank == Rank::unnamed && std::exchange(owner.unnamed_key, name) != name && owner.best == rank)
    refuse_unnamed(rows);
  owner.best = std::max(owner.best.value_or(rank), rank);
  owner.lists.emplace_back(rank, std::move(rows));
  // A list with a name waits for an m and an n that may follow it, and for a better list.
  if ((key.empty() && (rank == Rank::named || frames_.back().clues.size())) ||
      owner.lists.size() == most_lists_held)
    settle(owner);
}

void CodeReader::settle(Frame& frame) {
  const auto lists = std::exchange(frame.lists, {});
  for (const auto& [rank, rows] : lists) {
    if (frame.best == Rank::words || (rank == Rank::unnamed && frame.best == Rank::named))
      refuse_unnamed(rows);
  }
  for (const auto& [rank, rows] : lists) {
    if (rank != frame.best) continue;
    SizeClues nearest;  // It serves for one board.
    for (Frame& each : frames_) {
      if (const SizeClues clues = std::exchange(each.clues, {}); clues.size()) nearest = clues;
    }
    found_(rows, nearest, rank == Rank::named && role_ == Role::result ? role_ : Role::none);
  }
}

}  // namespace friends4::text
