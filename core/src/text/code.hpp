// Finds boards in program text: in any brackets, within calls, assignments, objects and tables.
#pragma once

#include "brackets.hpp"

namespace friends4::text {

/// Reads one statement, which ends with the line that closes all its brackets.
class CodeReader {
 public:
  using Emit = std::function<void(const Draft& rows, const SizeClues& clues, Role role)>;

  /// `emit` gets each board. `clues` brings a size from earlier lines, and takes one to later ones.
  CodeReader(Source& source, SizeClues& clues, Emit emit)
      : source_(source), outer_clues_(clues), emit_(std::move(emit)), stack_{{.clues = clues}} {
    if (starts_with_star_) next_ = next_token(source_);  // Skip Markdown's bullet or italics.
  }

  /// Returns false, and takes no token, once the statement has ended.
  bool take_next_token() {
    if (next_.ends_line() && !in_brackets()) return false;
    Brackets& inner = stack_.back();
    if (next_.kind == Token::text_end) inner.refuse_list("never closes; the text may be cut off");
    const Token previous = std::exchange(token_, std::exchange(next_, next_token(source_)));
    if (!token_.ends_line()) ++inner.token_count;
    if (is_quoted_capitals(token_)) require_not_repeated_or_joined(previous, token_.place.line);
    if (token_.is_value() && next_.kind != Token::assignment) take_value(inner);
    if (token_.kind == Token::assignment) take_key(inner, previous.text);
    if (token_.kind == Token::open) push_brackets(inner, previous);
    if (token_.kind == Token::close && in_brackets()) take_closed_list(pop_brackets(inner));
    return true;
  }

  /// Emits the remaining boards. If the statement is just one row, like ['A', 'B'], returns it.
  std::optional<Row> finish_statement() {
    Brackets& statement = stack_[0];
    const Draft& rows = statement.rows_from_inner_lists;
    if (rows.size() > 1) add_candidate(rows, /*list=*/{});  // As in ['A', 'B'], ['C', 'D'].
    emit_best_candidates(statement);
    // Keep the size in "m = 4, n = 5" for later lines, but not a board's answer or other numbers.
    const bool only_assigns = statement.has_keys && !statement.has_boards();
    if (rows.size() == 1 || only_assigns) outer_clues_ = statement.clues;
    return rows.size() == 1 ? std::optional(rows[0]) : std::nullopt;
  }

 private:
  [[nodiscard]] bool in_brackets() const { return stack_.size() > 1; }

  void take_key(Brackets& inner, const std::string& key) {
    inner.pending_key = key;
    inner.has_keys = true;
    if (!in_brackets()) variable_role_ = role_of(key);
  }

  // Takes the current value as part of a size, as a board in one string, or as an item of a list.
  void take_value(Brackets& inner) {
    const long line = token_.place.line;
    const std::string key = std::exchange(inner.pending_key, "");
    const bool named = !key.empty() && in_lower_case(key) != "input";  // "Input: 4 5" is bare.
    if (token_.kind == Token::number && (named || inner.items.empty() || inner.is_call())) {
      if (named) inner.clues.add_number(in_lower_case(key), to_number(token_.text), line);
      // In `m, n = 4, 5` the 4 seems to be named n, so outside brackets it also counts as bare.
      if (!named || !in_brackets()) inner.clues.add_number("", to_number(token_.text), line);
    } else if (!key.empty() && inner.is_square() && is_capitals(token_)) {
      refuse(line, "has a label within a list of rows; take it out");
    } else if (!key.empty() && is_string(token_)) {
      add_string_if_it_may_be_board(key);
    } else if (key.empty() && in_brackets() && !inner.has_boards()) {
      if (inner.items.size() > max_side)
        inner.refuse_list("is too long; a board has at most 4096 a side");
      // To bound the memory, let `to_board` throw now if a very long item is no valid row or board.
      if (token_.text.size() > 4 * max_side) to_board(rows_of_items({token_}), {});
      inner.items.push_back(token_);
    } else if (is_quoted_capitals(token_)) {
      refuse(line, "has the row \"" + token_.text.substr(0, 40) + "\" outside the list of rows");
    }
    if (key.empty() && inner.is_square() && token_.text.empty()) inner.empty_item_line = line;
  }

  // The current token is a string under `key`, as in `board = "AB/CD"`.
  void add_string_if_it_may_be_board(const std::string& key) {
    const Draft rows = rows_of_items({token_});
    const bool is_input = role_of(key) == Role::input;
    if (is_input && has_upper(token_.text) && has_no_lower_case(rows))
      return add_candidate(rows, {.key = key, .nearest_key = key});
    // "ab/cd" may be a path, so even under "board" it gets the key "text", and ranks as unlabelled.
    if (is_rectangle(rows) && (is_input || in_brackets()))
      add_candidate(rows, {.key = key, .nearest_key = is_input ? "text" : key});
  }

  void push_brackets(Brackets& outer, const Token& previous) {
    if (stack_.size() > 64) refuse(token_.place.line, "nests brackets more than 64 deep");
    // In `result = solve([...])` the name describes the answer, so the list is no result.
    if (token_.symbol == '(' && variable_role_ == Role::result) variable_role_ = Role::none;
    const std::string key = in_brackets() ? std::exchange(outer.pending_key, "") : "";
    stack_.push_back({/*opening=*/token_, previous, key, key.empty() ? outer.nearest_key : key});
  }

  // Handles a closing bracket: emits the boards that wait inside, and pops and checks the list.
  Brackets pop_brackets(Brackets& inner) {
    if (!contains_any("()[]{}", {std::string{inner.opening.symbol, token_.symbol}}))
      inner.refuse_list(std::string("is closed by the '") + token_.symbol + "' at line " +
                        std::to_string(token_.place.line));
    emit_best_candidates(inner);
    // Boards from in here may be waiting in an outer object. Emit them while their size is known.
    if (inner.had_candidate && inner.clues.stated_size()) emit_best_candidates(enclosing_object());
    Brackets list = std::move(inner);
    stack_.pop_back();
    Brackets& outer = stack_.back();
    if (list.has_rows_at_any_depth || list.is_plain_list_of_rows_or_cells()) {
      require_not_repeated_or_joined(list.token_before, list.line(), list.repeats_a_row());
      outer.has_rows_at_any_depth = true;
    }
    require_no_empty_board(list, outer);
    if (list.has_boards()) outer.best = {Rank::input};  // So `outer.has_boards()` is true too.
    return list;
  }

  // Adds the closed list as a candidate board, or as one row of the outer list, or ignores it.
  void take_closed_list(const Brackets& list) {
    if (!list.rows_from_inner_lists.empty()) {  // As in [['A', 'B'], ['C', 'D']].
      if (list.items_look_like_rows_or_cells()) list.refuse_list("mixes rows with lists of cells");
      return add_candidate(list.rows_from_inner_lists, list);
    }
    if (list.has_boards()) return;  // It only wraps boards, which have been emitted.
    if (is_log_tag(list)) return;
    list.require_no_key_or_identifier_among_rows();
    if (!list.is_plain_list_of_rows_or_cells()) return;  // It is other data, as in [1, 2] or f(x).
    Brackets& outer = stack_.back();
    if (list.is_one_row_of(outer))  // As ['A', 'B'] is, within an outer list.
      return append_checked_row(outer.rows_from_inner_lists, list.as_row());
    const bool may_split_lower_case = is_input_or_no_key(list.nearest_key);  // As in ["ab cd"].
    add_candidate(rows_of_items(list.items, may_split_lower_case), list);    // As in ["AB", "CD"].
  }

  // Throws if the row or list that just ended is repeated or joined by code, as in ["AB"] * 4.
  void require_not_repeated_or_joined(const Token& before, long line, bool repeats = false) const {
    const bool in_a_loop = stack_.back().is_square() && next_.text == "for";  // ["AB" for i in x]
    const bool ends_italics = starts_with_star_ && next_.text == "*" && source_.peek_line().empty();
    if (repeats || in_a_loop || before.is_operator() || (next_.is_operator() && !ends_italics))
      refuse(line, "has code that repeats or joins rows; write out each row");
  }

  // Throws on [] or "" in the place of a board. Skipping it would shift all the later answers.
  void require_no_empty_board(const Brackets& list, Brackets& outer) const {
    const bool is_call_or_index = list.is_call() || list.token_before.kind == Token::callee;
    if (list.token_count == 1 && !is_call_or_index) {  // It is [] or {}.
      const bool is_whole_line = !in_brackets() && outer.token_count == 1 && next_.ends_line();
      if (list.key.empty() ? is_whole_line : role_of(list.key) == Role::input)
        list.refuse_list("has no rows");
      // Within a plain list it is an error only if other items have rows, which may come later.
      if (in_brackets() && !outer.is_call() && !outer.has_keys) outer.empty_item_line = list.line();
    }
    if (list.had_candidate && list.empty_item_line != 0)
      refuse(list.empty_item_line, "has an empty string among its boards; take it out");
    if (outer.has_rows_at_any_depth && outer.empty_item_line != 0)
      refuse(outer.empty_item_line, "has no rows for one of its boards; take out the empty item");
  }

  // A log tag is a bare word in [] that is a label, as in "[INFO]", or precedes a sentence.
  [[nodiscard]] bool is_log_tag(const Brackets& list) const {
    if (in_brackets() || !list.is_square() || list.items.size() != 1) return false;
    const std::string rest = next_.text + std::string(source_.peek(80).substr(0, 80));
    const std::string up_to_comment = rest.substr(0, rest.find_first_of("#/\r\n"));
    const bool sentence_follows = !next_.ends_line() && has_lower(up_to_comment);
    return !is_string(list.items[0]) && (sentence_follows || has_label_word(list.items[0].text));
  }

  // Returns the brackets whose lists compete to be the board: the innermost whose nearest key is an
  // input's, or none. In {"board": [...], "more": {"x": [...]}}, that is the outer object for both.
  Brackets& enclosing_object() {
    return *std::ranges::find_if(stack_.rbegin(), stack_.rend(), is_input_or_no_key,
                                 &Brackets::nearest_key);
  }

  // Records `rows` as a possible board, ranked by the key of `list`. Emits it unless it must wait.
  void add_candidate(Draft rows, const Brackets& list) {
    Brackets& outer = stack_.back();
    if (list.clues.stated_size()) outer.clues = list.clues;  // A size in the list is its own.
    const Role role = list.nearest_key.empty() ? variable_role_ : role_of(list.nearest_key);
    if (role == Role::remark) return emit_(rows, {}, role);  // A remark is no board.
    const Rank rank = rank_of(rows, list.nearest_key);
    // A list under a key such as "data" competes with its object's other members, such as "board".
    Brackets& object = rank == Rank::input ? outer : enclosing_object();
    outer.had_candidate = true;
    if (rank > object.best.rank) object.best = {rank, list.nearest_key};
    object.candidates.push_back({rank, list.nearest_key, std::move(rows)});
    constexpr std::size_t most_candidates_held = 16;  // A file of any length is streamed.
    const bool may_be_outranked = rank != Rank::input && !outer.clues.stated_size();
    const bool waits = !list.key.empty() || may_be_outranked;  // A later key may give its size.
    if (!waits || object.candidates.size() == most_candidates_held) emit_best_candidates(object);
  }

  // Emits the candidates of the best rank, and drops the others. Throws if the choice is ambiguous.
  void emit_best_candidates(Brackets& object) {
    const std::vector<Candidate> lists = std::exchange(object.candidates, {});
    for (const Candidate& list : lists) {
      const bool has_rival_key = list.rank == Rank::unlabelled && list.key != object.best.key;
      if (has_rival_key || object.best.rank == Rank::maybe_words)
        refuse(list.rows[0].place.line,
               "has a list that may be a board; put 'board' or else 'tags' in its name");
    }
    for (const Candidate& list : lists) {
      if (list.rank != object.best.rank) continue;
      SizeClues innermost;  // Use the innermost size, and clear all: a size is for one board only.
      for (Brackets& open : stack_) {
        if (const auto own = std::exchange(open.clues, {}); own.stated_size()) innermost = own;
      }
      const bool is_result = list.rank == Rank::input && variable_role_ == Role::result;
      emit_(list.rows, innermost, is_result ? Role::result : Role::none);
    }
  }

  Source& source_;
  SizeClues& outer_clues_;
  Emit emit_;
  std::vector<Brackets> stack_;  // The open brackets. The first stands for the statement itself.
  Role variable_role_ = Role::none;  // The role of the name that the statement assigns to.
  Token token_;
  Token next_ = next_token(source_);  // The lookahead shows if `token_` is a key or an operand.
  bool starts_with_star_ = next_.text == "*";
};

}  // namespace friends4::text
