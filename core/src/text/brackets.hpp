// What one pair of brackets in program text holds, and whether that looks like rows.
#pragma once

#include "line.hpp"
#include "tokens.hpp"

namespace friends4::text {

inline bool is_string(const Token& item) { return item.kind == Token::string; }
inline bool is_capitals(const Token& item) { return is_cells(item.text) && !has_lower(item.text); }
inline bool is_quoted_row(const Token& item) { return is_string(item) && is_capitals(item); }
inline bool names_input(std::string_view key) { return key.empty() || role_of(key) == Role::input; }

inline bool in_capitals(const Draft& all) {
  return std::ranges::none_of(all, has_lower, &Row::cells);
}

/// Says how likely a list is to be the board of its object, from least to most.
enum class Rank { none, words, result, unlabelled, input };

inline Rank rank_of(const Draft& rows, std::string_view name) {
  if (names_input(name)) return Rank::input;
  if (role_of(name) == Role::result) return Rank::result;
  return in_capitals(rows) || is_rectangle(rows) ? Rank::unlabelled : Rank::words;
}

struct Candidate {
  Rank rank = Rank::none;
  std::string name = {};
  Draft rows = {};
};

struct Brackets {
  Token opening = {};         ///< Its `mark` is 0 for the statement that holds all brackets.
  Token before = {};          ///< The token before the opening bracket.
  std::string key = {};       ///< The key whose value they are, as in `"board": [`.
  std::string name = {};      ///< `key`, or else the nearest key further out.
  std::string next_key = {};  ///< A key within them that still waits for its value.
  long tokens = 0;            ///< The tokens within them, and the closing bracket.
  long empty_item_line = 0;
  bool has_keys = false;
  bool has_rows = false;  ///< Some list within them, at any depth, looks like rows.
  bool has_candidates = false;
  SizeClues clues = {};
  std::vector<Token> items = {};
  Draft matrix = {};  ///< Each of these rows was an inner list of cells.
  std::vector<Candidate> candidates = {};
  Candidate best = {};  ///< The rank and the name of the best candidate so far.

  [[nodiscard]] long line() const { return opening.place.line; }
  [[nodiscard]] bool is_call() const { return opening.mark == '('; }
  [[nodiscard]] bool has_boards() const { return best.rank != Rank::none; }
  [[nodiscard]] bool is_list_of_rows() const { return !has_keys && has_row_items(); }

  [[noreturn]] void refuse_list(const std::string& cause) const {
    throw InvalidBoard("the list that opens at line " + std::to_string(line()) + " " + cause);
  }

  /// Strings are rows. Bare words are rows only where they cannot well be a program's names.
  [[nodiscard]] bool has_row_items() const {
    const auto strings = std::ranges::count_if(items, is_string);
    const bool capitals = std::ranges::any_of(items, is_capitals);
    if (strings > 0) return !is_call() || strings > 1 || capitals;
    if (is_call()) return false;
    if (items.size() == 1) return capitals && (before.kind != Token::callee || !matrix.empty());
    return capitals || (!items.empty() && std::ranges::all_of(items, is_cells, &Token::text));
  }

  /// Refuses keys among rows, and a name such as null, which would pass for a row in lower case.
  void require_only_rows() const {
    const bool quoted_rows = std::ranges::any_of(items, is_quoted_row);
    if (has_keys && !is_call() && quoted_rows)
      refuse_list("has ':' or '=' among its rows; take that out");
    const bool surely_rows =
        quoted_rows || (names_input(name) && std::ranges::any_of(items, is_string));
    if (has_keys || !surely_rows || !has_row_items()) return;
    for (const Token& item : items) {
      if (!is_string(item) && has_lower(item.text) && is_cells(item.text))
        refuse(item.place.line, "has the name " + item.text.substr(0, 40) + " among its rows");
    }
  }

  /// Tells whether they are like the brackets of `vector<string> board(4, "AAAA")`.
  [[nodiscard]] bool is_count_and_row() const {
    const bool one_number = clues.last_two.rows < 0 && clues.last_two.columns >= 0;
    const bool one_row =
        items.size() + matrix.size() == 1 && (items.empty() || is_cells(items[0].text));
    return is_call() && one_number && one_row;
  }

  /// ['A', 'B'] and list("AB") are one row each, but ["A", "B"] and ["AB"] are JSON for boards.
  [[nodiscard]] bool is_one_row_in(const Brackets& outer) const {
    if ((!is_call() && !key.empty()) || clues.size()) return false;
    const bool one_word = items.size() == 1 && is_cells(items[0].text);
    if (is_call() && items.size() == 1) return one_word;
    const bool json = !is_call() && items[0].mark == '"';
    const auto is_one_cell = [](const Token& item) { return character_count(item.text) == 1; };
    if (!std::ranges::all_of(items, is_one_cell) && (json || !one_word)) return false;
    // It looks like a row. It is one after such rows, or where nothing names or sizes a board.
    if (!outer.matrix.empty()) return true;
    if (outer.opening.mark == 0) return !json && !outer.has_keys;
    if (outer.before.kind == Token::callee) return !outer.is_call();
    return !outer.has_keys && !outer.clues.size();
  }

  [[nodiscard]] Row as_row() const {
    Row row{"", {line(), items[0].place.column}, items.size() > 1};
    for (const Token& item : items) row.cells += item.text;
    return row;
  }
};

/// A lone string may hold all the rows, but in lower case it could also be a sentence.
inline Draft rows_of(const std::vector<Token>& items, bool is_input) {
  const bool several = items.size() == 1 && (is_input || !has_lower(items[0].text) ||
                                             contains_any(items[0].text, {"/", "\\n"}));
  Draft rows;
  for (const Token& item : items)
    std::ranges::move(rows_in(item.text, item.place, several), std::back_inserter(rows));
  return rows;
}

}  // namespace friends4::text
