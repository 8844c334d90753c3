// Finds boards in program text: in any brackets, within calls, assignments, objects and tables.
#pragma once

#include "brackets.hpp"

namespace friends4::text {

/// Reads one statement, which ends with the line that closes all its brackets.
class CodeReader {
 public:
  using Found = std::function<void(const Draft& rows, const SizeClues& clues, Role role)>;

  /// `clues` carries a size from the lines before, and on to the lines after.
  CodeReader(Source& source, SizeClues& clues, Found found)
      : source_(source), outer_clues_(clues), found_(std::move(found)), open_{{.clues = clues}} {
    if (starts_with_star_) next_ = next_token(source_);
  }

  /// Reads one token, and returns false if none is left.
  bool step() {
    if (next_.ends_line() && !is_nested()) return false;
    Brackets& inner = open_.back();
    if (next_.kind == Token::end_of_text)
      inner.refuse_list("never closes; the text may be cut off");
    const Token before = std::exchange(token_, std::exchange(next_, next_token(source_)));
    if (!token_.ends_line()) ++inner.tokens;
    if (is_quoted_row(token_)) require_written_out(before, token_.place.line);
    if (token_.is_value() && next_.kind != Token::assignment) read_value(inner);
    if (token_.kind == Token::assignment) read_key(inner, before.text);
    if (token_.kind == Token::open) open_brackets(inner, before);
    if (token_.kind == Token::close && is_nested()) read_list(close_brackets(inner));
    return true;
  }

  /// Hands on the last boards. Returns the row of a statement that is just one, like ['A', 'B'].
  std::optional<Row> finish() {
    Brackets& statement = open_[0];
    const bool one_row = statement.matrix.size() == 1;
    if (statement.matrix.size() > 1) offer(statement.matrix, {});
    settle(statement);
    // A number after a board is its answer. In prose, as in "Example 1 (4 rounds)", it is no size.
    if (one_row || (statement.has_keys && !statement.has_boards())) outer_clues_ = statement.clues;
    return one_row ? std::optional(statement.matrix[0]) : std::nullopt;
  }

 private:
  static constexpr std::size_t most_candidates_held = 16;

  [[nodiscard]] bool is_nested() const { return open_.size() > 1; }

  void read_key(Brackets& inner, const std::string& key) {
    inner.next_key = key;
    inner.has_keys = true;
    if (!is_nested()) role_ = role_of(key);
  }

  // A value is part of a size, a whole board under a key, or an item of the list round it.
  void read_value(Brackets& inner) {
    const long line = token_.place.line;
    const std::string key = std::exchange(inner.next_key, "");
    const bool named = !key.empty() && in_lower_case(key) != "input";
    if (token_.kind == Token::number && (named || inner.items.empty() || inner.is_call())) {
      if (named) inner.clues.add(in_lower_case(key), to_number(token_.text), line);
      // In `m, n = 4, 5` the name before the sign is not that of the first number.
      if (!named || !is_nested()) inner.clues.add("", to_number(token_.text), line);
    } else if (!key.empty() && inner.opening.mark == '[' && is_capitals(token_)) {
      refuse(line, "has a label within a list of rows; take it out");
    } else if (!key.empty() && is_string(token_)) {
      const Draft rows = rows_of({token_}, false);
      const bool input = names_input(key);
      const bool sure = input && has_upper(token_.text) && in_capitals(rows);
      // A string such as "ab/cd" may be a path, so even an input's key leaves it unlabelled.
      if (sure || (is_rectangle(rows) && (input || is_nested())))
        offer(rows, {.key = key, .name = input && !sure ? "text" : key});
    } else if (key.empty() && is_nested() && !inner.has_boards()) {
      if (inner.items.size() > max_side)
        inner.refuse_list("is too long; a board has at most 4096 a side");
      // A row that is too long is refused before more of them are held.
      if (token_.text.size() > 4 * max_side) to_board(rows_of({token_}, false), {});
      inner.items.push_back(token_);
    } else if (is_quoted_row(token_)) {
      refuse(line, "has the row \"" + token_.text.substr(0, 40) + "\" outside the list of rows");
    }
    if (key.empty() && inner.opening.mark == '[' && token_.text.empty())
      inner.empty_item_line = line;
  }

  void open_brackets(Brackets& outer, const Token& before) {
    if (open_.size() > 64) refuse(token_.place.line, "nests brackets more than 64 deep");
    // In `result = solve([...])` the name is that of the answer, not of the argument.
    if (token_.mark == '(' && role_ == Role::result) role_ = Role::none;
    const std::string key = is_nested() ? std::exchange(outer.next_key, "") : "";
    open_.push_back({token_, before, key, key.empty() ? outer.name : key});
  }

  Brackets close_brackets(Brackets& inner) {
    if (!contains_any("()[]{}", {std::string{inner.opening.mark, token_.mark}}))
      inner.refuse_list(std::string("is closed by the '") + token_.mark + "' at line " +
                        std::to_string(token_.place.line));
    settle(inner);
    // A size within these brackets is that of their own lists, so those cannot wait any longer.
    if (inner.has_candidates && inner.clues.size()) settle(enclosing_object());
    Brackets list = std::move(inner);
    open_.pop_back();
    Brackets& outer = open_.back();
    if (list.has_rows || list.is_list_of_rows()) {
      require_written_out(list.before, list.line(), list.is_count_and_row());
      outer.has_rows = true;
    }
    require_no_empty_board(list, outer);
    if (list.has_boards()) outer.best = {Rank::input};
    return list;
  }

  // Brackets that have just closed hold a board, one row of a board, or other data.
  void read_list(const Brackets& list) {
    // In [['A', 'B'], ['C', 'D']] the inner lists have given their rows to the matrix.
    if (!list.matrix.empty()) {
      if (list.has_row_items()) list.refuse_list("mixes rows with lists of cells");
      return offer(list.matrix, list);
    }
    if (list.has_boards() || is_log_tag(list)) return;
    list.require_only_rows();
    if (!list.is_list_of_rows()) return;
    if (list.is_one_row_in(open_.back())) return append(open_.back().matrix, list.as_row());
    offer(rows_of(list.items, names_input(list.name)), list);
  }

  // The reader runs no code, so it must not take a part of a computed board for the whole.
  void require_written_out(const Token& before, long line, bool is_repeated = false) const {
    const bool in_a_loop = open_.back().opening.mark == '[' && next_.text == "for";
    const bool ends_italics = starts_with_star_ && next_.text == "*" && source_.line().empty();
    if (is_repeated || in_a_loop || before.is_operator() || (next_.is_operator() && !ends_italics))
      refuse(line, "has code that repeats or joins rows; write out each row");
  }

  // To skip an empty board would give each later answer to the wrong one.
  void require_no_empty_board(const Brackets& list, Brackets& outer) const {
    if (list.tokens == 1 && !list.is_call() && list.before.kind != Token::callee) {
      const bool is_whole_line = !is_nested() && outer.tokens == 1 && next_.ends_line();
      if (list.key.empty() ? is_whole_line : names_input(list.key)) list.refuse_list("has no rows");
      if (is_nested() && !outer.is_call() && !outer.has_keys) outer.empty_item_line = list.line();
    }
    if (list.has_candidates && list.empty_item_line != 0)
      refuse(list.empty_item_line, "has an empty string among its boards; take it out");
    if (outer.has_rows && outer.empty_item_line != 0)
      refuse(outer.empty_item_line, "has no rows for one of its boards; take out the empty item");
  }

  // A tag is a bare word in square brackets that is a label, or that has a sentence after it.
  [[nodiscard]] bool is_log_tag(const Brackets& list) const {
    if (is_nested() || list.opening.mark != '[' || list.items.size() != 1) return false;
    const std::string rest = next_.text + std::string(source_.ahead(80).substr(0, 80));
    const bool sentence =
        !next_.ends_line() && has_lower(rest.substr(0, rest.find_first_of("#/\r\n")));
    return !is_string(list.items[0]) && (sentence || is_known(list.items[0].text));
  }

  // All that stands under a key such as "steps" competes with the other members of that object.
  Brackets& enclosing_object() {
    return *std::ranges::find_if(open_.rbegin(), open_.rend(), names_input, &Brackets::name);
  }

  // Makes the rows, which `list` held, a candidate for the board of their object.
  void offer(Draft rows, const Brackets& list) {
    if (list.clues.size()) open_.back().clues = list.clues;
    const Role role = list.name.empty() ? role_ : role_of(list.name);
    if (role == Role::remark) return found_(rows, {}, role);
    const Rank rank = rank_of(rows, list.name);
    Brackets& object = rank == Rank::input ? open_.back() : enclosing_object();
    open_.back().has_candidates = true;
    if (rank > object.best.rank) object.best = {rank, list.name};
    object.candidates.push_back({rank, list.name, std::move(rows)});
    // A list with a key waits, because its size or a better candidate may follow.
    const bool waits = !list.key.empty() || (rank != Rank::input && !open_.back().clues.size());
    if (!waits || object.candidates.size() == most_candidates_held) settle(object);
  }

  // Takes the object's candidates of the best rank for boards, and drops the others.
  void settle(Brackets& object) {
    const std::vector<Candidate> lists = std::exchange(object.candidates, {});
    for (const Candidate& list : lists) {
      const bool has_rival = list.rank == Rank::unlabelled && list.name != object.best.name;
      if (has_rival || object.best.rank == Rank::words)
        refuse(list.rows[0].place.line,
               "has a list that may be a board; put 'board' or else 'tags' in its name");
    }
    for (const Candidate& list : lists) {
      if (list.rank != object.best.rank) continue;
      SizeClues innermost;  // A size serves for one board only.
      for (Brackets& each : open_) {
        if (const SizeClues clues = std::exchange(each.clues, {}); clues.size()) innermost = clues;
      }
      const bool is_result = list.rank == Rank::input && role_ == Role::result;
      found_(list.rows, innermost, is_result ? Role::result : Role::none);
    }
  }

  Source& source_;
  SizeClues& outer_clues_;
  Found found_;
  std::vector<Brackets> open_;  // The first stands for the statement itself.
  Role role_ = Role::none;      // The role of the name that the statement assigns to.
  Token token_;
  Token next_ = next_token(source_);           // It shows whether `token_` is a key, or an operand.
  bool starts_with_star_ = next_.text == "*";  // Markdown's bullet or italics, and no operator.
};

}  // namespace friends4::text
