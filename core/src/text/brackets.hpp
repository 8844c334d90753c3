// What one pair of brackets in program text holds, and whether that looks like rows.
#pragma once

#include "line.hpp"
#include "tokens.hpp"

namespace friends4::text {

inline bool is_string(const Token& item) { return item.kind == Token::string; }
inline bool is_upper_row(const Token& item) { return is_cells(item.text) && !has_lower(item.text); }
inline bool is_quoted_row(const Token& item) { return is_string(item) && is_upper_row(item); }
inline bool is_empty_or_input(std::string_view key) {
  return key.empty() || role_of(key) == Role::input;
}
inline bool is_upper_case(const Draft& rows) {
  return std::ranges::none_of(rows, has_lower, &Row::cells);
}

/// Says how likely a list is to be the board of its object, from least to most.
enum class Rank { none, maybe_words, result, unlabelled, input };

inline Rank rank_of(const Draft& rows, std::string_view key) {
  if (is_empty_or_input(key)) return Rank::input;
  if (role_of(key) == Role::result) return Rank::result;
  return is_upper_case(rows) || is_rectangle(rows) ? Rank::unlabelled : Rank::maybe_words;
}

struct Candidate {
  Rank rank = Rank::none;
  std::string key = {};
  Draft rows = {};
};

struct Brackets {
  Token opening = {};            ///< Its `mark` is 0 for the statement that holds all brackets.
  Token before = {};             ///< The token before the opening bracket.
  std::string key = {};          ///< The key whose value they are, as in `"board": [`.
  std::string nearest_key = {};  ///< `key`, or else that of the nearest outer brackets with one.
  std::string pending_key = {};  ///< A key within them that still waits for its value.
  long token_count = 0;          ///< The tokens directly within them, and the closing bracket.
  long empty_item_line = 0;      ///< The line of an item "" or [], or 0.
  bool has_keys = false;
  bool holds_rows = false;  ///< Some list within them, at any depth, looks like rows.
  bool has_candidates = false;
  SizeClues clues = {};
  std::vector<Token> items = {};  ///< The values that have no key.
  Draft inner_rows = {};  ///< Each was an inner list of cells, as in [['A', 'B'], ['C', 'D']].
  std::vector<Candidate> candidates = {};  ///< Lists that may be boards, and wait for a decision.
  Candidate best = {};                     ///< The rank and the key of the best candidate so far.

  [[nodiscard]] long line() const { return opening.place.line; }
  [[nodiscard]] bool is_call() const { return opening.mark == '('; }
  [[nodiscard]] bool has_boards() const { return best.rank != Rank::none; }
  [[nodiscard]] bool is_list_of_rows() const { return !has_keys && has_row_items(); }

  [[noreturn]] void refuse_list(const std::string& cause) const {
    throw InvalidBoard("the list that opens at line " + std::to_string(line()) + " " + cause);
  }

  /// Tells whether the items look like rows, as in ["ab"] or [AB, CD], and not like program names.
  [[nodiscard]] bool has_row_items() const {
    const auto strings = std::ranges::count_if(items, is_string);
    const bool capitals = std::ranges::any_of(items, is_upper_row);
    if (strings > 0) return !is_call() || strings > 1 || capitals;  // But not print("hello").
    if (is_call()) return false;                                    // f(ONE, TWO)
    const bool is_index = before.kind == Token::callee && inner_rows.empty();  // cells[ROW]
    if (items.size() == 1) return capitals && !is_index;
    return capitals || (!items.empty() && std::ranges::all_of(items, is_cells, &Token::text));
  }

  /// Throws on ["AB", x: 1], and on ["AB", null], where null would be read as a row of four cells.
  void require_only_rows() const {
    const bool has_quoted_row = std::ranges::any_of(items, is_quoted_row);
    if (has_keys && !is_call() && has_quoted_row)
      refuse_list("has ':' or '=' among its rows; take that out");
    const bool is_input = is_empty_or_input(nearest_key) && std::ranges::any_of(items, is_string);
    if (!is_list_of_rows() || !(has_quoted_row || is_input)) return;
    for (const Token& item : items) {
      if (!is_string(item) && has_lower(item.text) && is_cells(item.text))
        refuse(item.place.line, "has the name " + item.text.substr(0, 40) + " among its rows");
    }
  }

  /// Tells whether they hold one count and one row, as in `vector<string> board(4, "AAAA")`.
  [[nodiscard]] bool repeats_a_row() const {
    if (!is_call() || items.size() + inner_rows.size() != 1) return false;
    const bool has_one_number = clues.last_two.rows < 0 && clues.last_two.columns >= 0;
    return has_one_number && (items.empty() || is_cells(items[0].text));
  }

  /// Tells whether these brackets hold one row of a board, as ['A', 'B'] and list("AB") do, and not
  /// a whole board, as the JSON ["A", "B"] and ["AB"] do. A key or a size marks a whole board.
  [[nodiscard]] bool is_one_row_in(const Brackets& outer) const {
    if ((!is_call() && !key.empty()) || clues.stated()) return false;
    const bool is_one_word = items.size() == 1 && is_cells(items[0].text);
    if (is_call() && items.size() == 1) return is_one_word;
    const bool is_json = !is_call() && items[0].mark == '"';
    const auto is_one_cell = [](const Token& item) { return character_count(item.text) == 1; };
    if (!std::ranges::all_of(items, is_one_cell) && (is_json || !is_one_word)) return false;
    if (!outer.inner_rows.empty()) return true;                       // It follows other such rows.
    if (outer.opening.mark == 0) return !is_json && !outer.has_keys;  // Not x = ['A', 'B'].
    if (outer.before.kind == Token::callee) return !outer.is_call();  // Not f(['A', 'B']).
    return !outer.has_keys && !outer.clues.stated();                  // Not [2, 1, ['A', 'B']].
  }

  [[nodiscard]] Row as_row() const {
    Row row{"", {line(), items[0].place.column}, /*separated=*/items.size() > 1};
    for (const Token& item : items) row.cells += item.text;
    return row;
  }
};

/// Makes a row of each item, but splits an only item such as "AB CD" into rows. In lower case that
/// could be a sentence, so it is split only if it has "/" or "\n", or is labelled as input.
inline Draft rows_of(const std::vector<Token>& items, bool is_input = false) {
  const bool may_split = items.size() == 1 && (is_input || !has_lower(items[0].text) ||
                                               contains_any(items[0].text, {"/", "\\n"}));
  Draft rows;
  for (const Token& item : items)
    std::ranges::move(rows_in_string(item.text, item.place, may_split), std::back_inserter(rows));
  return rows;
}

}  // namespace friends4::text
