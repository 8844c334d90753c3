// Kinds of characters in UTF-8 text, whatever the locale.
#pragma once

#include <algorithm>
#include <string>

#include "rows.hpp"

namespace friends4::text {

constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_letter(char c) { return is_upper(c) || is_lower(c); }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_cell(char c) { return is_letter(c) || is_empty_mark(c); }
constexpr char to_lower(char c) { return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c; }
constexpr char to_upper(char c) { return is_lower(c) ? static_cast<char>(c - 'a' + 'A') : c; }
constexpr bool is_one_of(char c, std::string_view set) {
  return std::ranges::count(set, c) != 0;  // This is inlined, but `find` would call memchr.
}

inline bool is_cells(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_cell);
}
inline bool is_number(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_digit);
}
inline bool has_lower(std::string_view text) { return std::ranges::any_of(text, is_lower); }
inline bool has_upper(std::string_view text) { return std::ranges::any_of(text, is_upper); }

inline std::string in_lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(text, lower.begin(), to_lower);
  return lower;
}

inline std::string in_upper_case(std::string text) {
  std::ranges::transform(text, text.begin(), to_upper);
  return text;
}

inline bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(
      parts, [&](std::string_view part) { return text.find(part) != std::string_view::npos; });
}

inline long character_count(std::string_view text) {
  return std::ranges::count_if(text, [](char c) { return !is_continuation(c); });
}

/// Returns the length of the first choice that `text` starts with, or 0.
inline std::size_t prefix_length(std::string_view text,
                                 std::initializer_list<std::string_view> choices) {
  for (const std::string_view choice : choices) {
    if (text.starts_with(choice)) return choice.size();
  }
  return 0;
}

/// Returns the length in bytes of a leading space, or 0. Spaces include what web pages and editors
/// leave behind: no-break, zero-width and ideographic ones, a BOM and DOS's end of file.
inline std::size_t space_length(std::string_view text) {
  return prefix_length(text,
                       {" ", "\t", "\f", "\x1A", "\u00A0", "\u200B", "\u202F", "\u3000", "\uFEFF"});
}

/// Returns the length of a leading line ending, or 0. CR CR LF comes from converting to CRLF twice.
inline std::size_t line_ending_length(std::string_view text) {
  return prefix_length(text, {"\r\r\n", "\r\n", "\n", "\r"});
}

inline std::size_t quote_length(std::string_view text) {
  return prefix_length(text, {"\"", "'", "`", "\\\"", "\u201C", "\u201D", "\u2018", "\u2019"});
}

inline std::string_view without_indent(std::string_view text) {
  while (const std::size_t length = space_length(text)) text.remove_prefix(length);
  return text;
}

/// Parses decimal digits. To avoid overflow, the result stops growing far above any valid side.
inline int to_number(std::string_view digits) {
  int number = 0;
  for (const char digit : digits) number = std::min(number * 10 + (digit - '0'), 99'999'999);
  return number;
}

/// Parses a size such as "4x5".
inline std::optional<Size> to_size(std::string_view text) {
  const std::size_t x_at = text.find_first_of("xX");
  if (x_at == std::string_view::npos || !is_number(text.substr(0, x_at)) ||
      !is_number(text.substr(x_at + 1)))
    return std::nullopt;
  return Size{to_number(text.substr(0, x_at)), to_number(text.substr(x_at + 1))};
}

}  // namespace friends4::text
