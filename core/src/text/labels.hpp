// Every label that the reader knows. Each counts only whole, in any case, and with or without an s.
#pragma once

#include "core/src/characters.hpp"

namespace friends4::text {

/// A role is what a label, a key or a title says of the text that follows it.
enum class Role { none, heading, input, remark, result };

inline constexpr std::pair<Role, std::string_view> labels[]{
    {Role::heading, " blind case example kakao sample test 예 예시 예제 "},
    {Role::input, " board grid input map row 보드 입력 "},
    {Role::remark, " algorithm author category color colour difficulty dir direction filename "},
    {Role::remark, " label language method move name status tag title topic username verdict "},
    {Role::remark, " debug error fatal info trace warn warning "},
    {Role::result, " after answer expect expected final output result 결과 출력 "}};

/// The last known word decides, as in "board name", unless one names a result, as in "finalBoard".
inline Role role_of(std::string_view label) {
  const auto is_in_word = [](char c) { return is_letter(c) || (c & 0x80) != 0; };
  const auto parts_words = [&](char left, char right) {
    return !is_in_word(left) || !is_in_word(right) || (is_lower(left) && is_upper(right));
  };
  Role found = Role::none;
  for (std::size_t length = 0; !label.empty() && found != Role::result;
       label.remove_prefix(length)) {
    const std::size_t last = std::ranges::adjacent_find(label, parts_words) - label.begin();
    length = std::min(last + 1, label.size());
    if (!is_in_word(label[0])) continue;
    const std::string word = ' ' + in_lower_case(label.substr(0, length));
    const std::string singular = word.substr(0, word.size() - (word.ends_with('s') ? 1 : 0));
    for (const auto& [role, words] : labels) {
      if (contains_any(words, {word + ' ', singular + ' '})) found = role;
    }
  }
  return found;
}

inline bool is_known(std::string_view label) { return role_of(label) != Role::none; }

}  // namespace friends4::text
