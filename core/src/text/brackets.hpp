// What one pair of brackets in program text holds, and whether that looks like rows.
#pragma once

#include "line.hpp"
#include "tokens.hpp"

namespace friends4::text {

inline bool is_string(const Token& item) { return item.kind == Token::string; }
inline bool is_capitals(const Token& item) { return is_cells(item.text) && !has_lower(item.text); }
inline bool is_quoted_capitals(const Token& item) { return is_string(item) && is_capitals(item); }
inline bool is_input_or_no_key(std::string_view key) {
  return key.empty() || role_of(key) == Role::input;
}
inline bool has_no_lower_case(const Draft& rows) {
  return std::ranges::none_of(rows, has_lower, &Row::cells);
}

/// Says how likely a list is to be the board of its object, from least to most.
enum class Rank { none, maybe_words, result, unlabelled, input };

inline Rank rank_of(const Draft& rows, std::string_view key) {
  if (is_input_or_no_key(key)) return Rank::input;
  if (role_of(key) == Role::result) return Rank::result;
  return has_no_lower_case(rows) || is_rectangle(rows) ? Rank::unlabelled : Rank::maybe_words;
}

struct Candidate {
  Rank rank = Rank::none;
  std::string key = {};
  Draft rows = {};
};

struct Brackets {
  Token opening = {};
  Token token_before = {};
  std::string key = {};          ///< The key whose value they are, as in `"board": [`.
  std::string nearest_key = {};  ///< `key`, or else that of the nearest outer brackets with one.
  std::string pending_key = {};  ///< A key within them that still waits for its value.
  long token_count = 0;          ///< The tokens directly within them, and the closing bracket.
  long empty_item_line = 0;      ///< The line of an item "" or [], or 0.
  bool has_keys = false;
  bool has_rows_at_any_depth = false;
  bool had_candidate = false;  ///< A list or a string directly within them became a candidate.
  SizeClues clues = {};
  std::vector<Token> items = {};           ///< The values that have no key.
  Draft rows_from_inner_lists = {};        ///< [['A', 'B'], ['C', 'D']] gives AB and CD.
  std::vector<Candidate> candidates = {};  ///< Lists that may be boards, and wait for a decision.
  Candidate best = {};                     ///< The rank and the key of the best candidate so far.

  [[nodiscard]] long line() const { return opening.place.line; }
  [[nodiscard]] bool is_call() const { return opening.symbol == '('; }  ///< Or a tuple.
  [[nodiscard]] bool is_square() const { return opening.symbol == '['; }
  [[nodiscard]] bool is_statement() const { return opening.symbol == 0; }  ///< The outermost level.
  [[nodiscard]] bool has_boards() const { return best.rank != Rank::none; }
  [[nodiscard]] bool is_plain_list_of_rows_or_cells() const {
    return !has_keys && items_look_like_rows_or_cells();
  }

  [[noreturn]] void refuse_list(const std::string& cause) const {
    throw InvalidBoard("the list that opens at line " + std::to_string(line()) + " " + cause);
  }

  /// ["ab"] and [AB, CD] look like rows. Names in a program, as in f(ONE) or cells[ROW], do not.
  [[nodiscard]] bool items_look_like_rows_or_cells() const {
    const auto string_count = std::ranges::count_if(items, is_string);
    const bool has_capitals = std::ranges::any_of(items, is_capitals);
    if (string_count > 0) return !is_call() || string_count > 1 || has_capitals;  // Not f("hello").
    if (is_call()) return false;
    const bool is_index = token_before.kind == Token::callee && rows_from_inner_lists.empty();
    if (items.size() == 1) return has_capitals && !is_index;
    return has_capitals || (!items.empty() && std::ranges::all_of(items, is_cells, &Token::text));
  }

  /// Throws on ["AB", x: 1], and on ["AB", null], where null would be read as a row of four cells.
  void require_no_key_or_identifier_among_rows() const {
    const bool has_quoted_row = std::ranges::any_of(items, is_quoted_capitals);
    if (has_keys && !is_call() && has_quoted_row)
      refuse_list("has ':' or '=' among its rows; take that out");
    const bool is_input = is_input_or_no_key(nearest_key) && std::ranges::any_of(items, is_string);
    if (!is_plain_list_of_rows_or_cells() || !(has_quoted_row || is_input)) return;
    for (const Token& item : items) {
      if (!is_string(item) && has_lower(item.text) && is_cells(item.text))
        refuse(item.place.line, "has the name " + item.text.substr(0, 40) + " among its rows");
    }
  }

  /// Tells whether they hold one count and one row, as in `vector<string> board(4, "AAAA")`.
  [[nodiscard]] bool repeats_a_row() const {
    if (!is_call() || items.size() + rows_from_inner_lists.size() != 1) return false;
    const bool has_one_number = clues.last_two_bare.rows < 0 && clues.last_two_bare.columns >= 0;
    return has_one_number && (items.empty() || is_cells(items[0].text));
  }

  /// Tells whether these brackets hold one row of a board, as ['A', 'B'] and list("AB") do, and not
  /// a whole board, as the JSON ["A", "B"] and ["AB"] do. A key or a size marks a whole board.
  [[nodiscard]] bool is_one_row_of(const Brackets& outer) const {
    if ((!is_call() && !key.empty()) || clues.stated_size()) return false;
    const bool is_one_word = items.size() == 1 && is_cells(items[0].text);
    if (is_call() && items.size() == 1) return is_one_word;
    const bool is_json = !is_call() && items[0].symbol == '"';
    const auto is_one_character = [](const Token& item) { return character_count(item.text) == 1; };
    if (!std::ranges::all_of(items, is_one_character) && (is_json || !is_one_word)) return false;
    if (!outer.rows_from_inner_lists.empty()) return true;         // It follows other such rows.
    if (outer.is_statement()) return !is_json && !outer.has_keys;  // Not x = ['A', 'B'].
    if (outer.token_before.kind == Token::callee) return !outer.is_call();  // Not f(['A', 'B']).
    return !outer.has_keys && !outer.clues.stated_size();  // Not [2, 1, ['A', 'B']].
  }

  [[nodiscard]] Row as_row() const {
    Row row{"", {line(), items[0].place.column}, /*separated=*/items.size() > 1};
    for (const Token& item : items) row.cells += item.text;
    return row;
  }
};

/// Makes a row of each item. If there is just one, such as "AB CD", it is split into rows. But
/// "ab cd" could be a sentence, so lower case needs a "/", a "\n" or an input's label for that.
inline Draft rows_of_items(const std::vector<Token>& items, bool is_input = false) {
  const bool may_split = items.size() == 1 && (is_input || !has_lower(items[0].text) ||
                                               contains_any(items[0].text, {"/", "\\n"}));
  Draft rows;
  for (const Token& item : items)
    std::ranges::move(rows_in_string(item.text, item.place, may_split), std::back_inserter(rows));
  return rows;
}

}  // namespace friends4::text
