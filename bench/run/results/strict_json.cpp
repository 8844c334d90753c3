#include <algorithm>
#include <set>

#include "formats.hpp"

namespace friends4::bench {
namespace {

constexpr std::string_view non_finite[] = {"NaN", "-NaN", "Infinity", "-Infinity"};

// Returns the JSON string, NaN or Infinity at the start of `text`, or else its first character.
std::string_view first_token(std::string_view text) {
  for (const std::string_view word : non_finite) {
    if (text.starts_with(word)) return word;
  }
  if (text[0] != '"') return text.substr(0, 1);
  std::size_t at = 1;
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
  return text.substr(0, at + 1);
}

}  // namespace

std::string to_strict_json(std::string_view text) {
  constexpr std::size_t deepest_nesting = 64;
  // Skip anything that the program printed first. The object then starts on a line of its own.
  const bool opens_with_object = text.find('{') == text.find_first_not_of(" \t\r\n");
  const std::size_t start = opens_with_object ? text.find('{') : text.find("\n{");
  if (start == std::string::npos)
    throw BadResults("no JSON found; write results with --benchmark_out=FILE");
  // Keep the newlines of the skipped text, so that errors have the right line numbers.
  std::string strict(std::ranges::count(text.substr(0, start), '\n'), '\n');
  std::vector<std::set<std::string_view>> keys_by_depth;  // One set for each open bracket.
  for (std::string_view rest = text.substr(start); !rest.empty();) {
    std::string_view token = first_token(rest);
    rest.remove_prefix(token.size());
    if (std::ranges::count(non_finite, token) != 0) token = "null";
    if (token == "[" || token == "{") keys_by_depth.emplace_back();
    if ((token == "]" || token == "}") && !keys_by_depth.empty()) keys_by_depth.pop_back();
    if (keys_by_depth.size() > deepest_nesting)
      throw BadResults("the JSON nests too deeply to be a result file");
    const bool is_key = token[0] == '"' && rest.starts_with(':') && !keys_by_depth.empty();
    const bool is_repeated_key = is_key && !keys_by_depth.back().insert(token).second;
    strict += is_repeated_key ? "\"counter\"" : token;
    if (token != "}" || !keys_by_depth.empty()) continue;
    // The object has ended. Drop the rest, but keep a second object so that the parser refuses it.
    if (!rest.starts_with('{') && rest.find("\n{") == std::string_view::npos) break;
  }
  if (!keys_by_depth.empty()) {
    throw BadResults("the file ends early, at line " +
                     std::to_string(std::ranges::count(strict, '\n') + 1) +
                     ", as after an interrupted run");
  }
  return strict;
}

}  // namespace friends4::bench
