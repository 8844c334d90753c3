#include "quoting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace friends4::support {
namespace {

// Turns each NAME=VALUE with a name in capitals into NAME=..., as in "-DKEY=... -DFAST=ON". Keeps
// values too short to be secret, and the settings of the toolchain.
std::string without_secrets(std::string word) {
  constexpr const char* name_characters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789:";
  constexpr std::size_t longest_harmless_value = 5;  // Such as OFF, FALSE or 64.
  for (std::size_t equals = 0; (equals = word.find('=', equals + 1)) != std::string::npos;) {
    const std::size_t name_start = word.find_last_not_of(name_characters, equals - 1) + 1;
    const std::string name = word.substr(name_start, equals - name_start);
    const bool is_quoted = word[equals + 1] == '"' || word[equals + 1] == '\'';
    const std::size_t value_start = equals + (is_quoted ? 2 : 1);
    const std::size_t value_end = word.find(is_quoted ? word[equals + 1] : ' ', equals + 2);
    const bool is_of_toolchain =
        name.starts_with("DCMAKE_") || name.ends_with("FLAGS") || name == "CC" || name == "CXX";
    const bool is_short = std::min(value_end, word.size()) - equals - 1 <= longest_harmless_value;
    if (name.size() >= 3 && !is_of_toolchain && !is_short)
      word.replace(value_start, value_end - value_start, "...");
  }
  return word;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown(text);
  std::ranges::replace_if(
      shown, [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  return shown;
}

std::string printable_lines(std::string_view text) {
  std::string shown = printable(text);
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\n' || text[at] == '\t') shown[at] = text[at];
  }
  return shown;
}

std::string shell_word(std::string_view word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("_-+=.,/@:").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

std::string redacted_word(std::string_view flag, std::string word) {
  constexpr std::string_view prefix = "--env=";
  if (word.starts_with(prefix))
    return "--env " + redacted_word("--env", word.substr(prefix.size()));
  if (flag == "--env") return shell_word(word.substr(0, word.find('='))) + "=...";
  return shell_word(without_secrets(std::move(word)));
}

std::string markup_text(std::string_view text) {
  std::string escaped;
  for (const char c : printable_lines(text)) {
    const bool special = std::string_view("<>&\"'").find(c) != std::string_view::npos;
    escaped += special ? fmt::format("&#{};", int{c}) : std::string(1, c);
  }
  return escaped;
}

std::string markdown_text(std::string_view text) {
  static const std::map<char, std::string> entities{{'<', "&lt;"}, {'>', "&gt;"}, {'&', "&amp;"}};
  std::string escaped;
  for (const char c : printable(text)) {
    if (std::string_view("\\`*_[]|~#!$@").find(c) != std::string_view::npos) escaped += '\\';
    escaped += entities.contains(c) ? entities.at(c) : std::string(1, c);
  }
  return escaped;
}

}  // namespace friends4::support
