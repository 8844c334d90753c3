// The words that the reader knows as labels. They match whole words, in any case, also in plural.
#pragma once

#include "core/src/characters.hpp"

namespace friends4::text {

/// A role is what a label, a key or a title says of the text that follows it.
enum class Role { none, heading, input, remark, result };
inline bool is_remark_or_result(Role role) { return role == Role::remark || role == Role::result; }

inline constexpr std::pair<Role, std::string_view> labels[]{
    {Role::heading, " blind case example kakao sample test 예 예시 예제 "},
    {Role::input, " board grid input map row 보드 입력 "},
    {Role::remark, " algorithm author category color colour difficulty dir direction filename "},
    {Role::remark, " label language method move name status tag title topic username verdict "},
    {Role::remark, " debug error fatal info trace warn warning "},
    {Role::result, " after answer expect expected final output result 결과 출력 "}};

/// Returns the role of the last label word in the text, except that a result wins: "finalBoard".
inline Role role_of(std::string_view text) {
  const auto is_in_word = [](char c) { return is_letter(c) || (c & 0x80) != 0; };  // Or not ASCII.
  const auto is_word_break = [&](char left, char right) {
    return !is_in_word(left) || !is_in_word(right) || (is_lower(left) && is_upper(right));
  };
  Role found = Role::none;
  for (std::size_t length = 0; !text.empty() && found != Role::result; text.remove_prefix(length)) {
    const std::size_t last_letter = std::ranges::adjacent_find(text, is_word_break) - text.begin();
    length = std::min(last_letter + 1, text.size());
    if (!is_in_word(text[0])) continue;
    const std::string word = ' ' + in_lower_case(text.substr(0, length));
    const std::string singular = word.substr(0, word.size() - (word.ends_with('s') ? 1 : 0));
    for (const auto& [role, words] : labels) {
      if (contains_any(words, {word + ' ', singular + ' '})) found = role;
    }
  }
  return found;
}

inline bool has_label_word(std::string_view text) { return role_of(text) != Role::none; }

}  // namespace friends4::text
