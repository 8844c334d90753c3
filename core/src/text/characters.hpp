// Kinds of characters in UTF-8 text, whatever the locale.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>

#include "core/src/rows.hpp"

namespace friends4::text {

constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_letter(char c) { return is_upper(c) || is_lower(c); }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_cell(char c) { return is_letter(c) || is_empty_mark(c); }
constexpr bool is_one_of(char c, std::string_view set) {
  return set.find(c) != std::string_view::npos;
}

inline bool is_cells(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_cell);
}
inline bool is_number(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_digit);
}
inline bool has_lower(std::string_view text) { return std::ranges::any_of(text, is_lower); }
inline bool has_upper(std::string_view text) { return std::ranges::any_of(text, is_upper); }

inline bool is_capital_row(std::string_view text) { return is_cells(text) && !has_lower(text); }

inline std::string in_lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

inline bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(
      parts, [&](std::string_view part) { return text.find(part) != std::string_view::npos; });
}

/// Whether a label or key says that what follows is how a board ends up.
inline bool names_result(std::string_view name) {
  return contains_any(in_lower_case(name),
                      {"final", "expect", "after", "answer", "output", "result"});
}

inline long character_count(std::string_view text) {
  return std::ranges::count_if(text, [](char c) { return !is_continuation(c); });
}

/// The bytes of the choice that `text` starts with, or 0.
inline std::size_t prefix_length(std::string_view text,
                                 std::initializer_list<std::string_view> choices) {
  for (const std::string_view choice : choices) {
    if (text.starts_with(choice)) return choice.size();
  }
  return 0;
}

/// Includes what web pages and editors leave behind: no-break, zero-width and ideographic spaces,
/// the byte order mark and DOS's end of file.
inline std::size_t space_length(std::string_view text) {
  return prefix_length(text,
                       {" ", "\t", "\f", "\x1A", "\u00A0", "\u200B", "\u202F", "\u3000", "\uFEFF"});
}

inline std::size_t quote_length(std::string_view text) {
  return prefix_length(text, {"\"", "'", "`", "\\\"", "\u201C", "\u201D", "\u2018", "\u2019"});
}

inline std::string_view without_indent(std::string_view text) {
  while (const std::size_t length = space_length(text)) text.remove_prefix(length);
  return text;
}

/// Saturates far above any valid side.
inline int to_number(std::string_view digits) {
  int number = 0;
  for (const char digit : digits) number = std::min(number * 10 + (digit - '0'), 99'999'999);
  return number;
}

}  // namespace friends4::text
