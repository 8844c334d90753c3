#include <algorithm>
#include <set>

#include "formats.hpp"

namespace friends4::bench {
namespace {

std::size_t string_length(std::string_view text) {
  std::size_t at = 1;
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
  return at + 1;
}

}  // namespace

std::string to_strict_json(std::string_view text) {
  constexpr std::size_t deepest_nesting = 64;
  // The object starts a line; only the first can have an indent before it.
  const bool first_line = text.find('{') == text.find_first_not_of(" \t\r\n");
  const std::size_t start = first_line ? text.find('{') : text.find("\n{");
  if (start == std::string::npos)
    throw BadResults("no JSON found; write results with --benchmark_out=FILE");
  std::string strict(std::count(text.begin(), text.begin() + static_cast<long>(start), '\n'), '\n');
  std::vector<std::set<std::string_view>> keys;  // For each bracket that is open.
  for (std::string_view rest = text.substr(start); !rest.empty();) {
    std::string_view piece = rest.substr(0, rest[0] == '"' ? string_length(rest) : 1);
    std::size_t length = piece.size();
    for (const std::string_view word : {"NaN", "-NaN", "Infinity", "-Infinity"}) {
      if (!rest.starts_with(word)) continue;
      piece = "null";
      length = word.size();
    }
    rest.remove_prefix(length);
    if (piece == "[" || piece == "{") keys.emplace_back();
    if ((piece == "]" || piece == "}") && !keys.empty()) keys.pop_back();
    if (keys.size() > deepest_nesting)
      throw BadResults("the JSON nests too deeply to be a result file");
    const bool repeated =
        rest.starts_with(':') && !keys.empty() && !keys.back().insert(piece).second;
    strict += repeated && piece[0] == '"' ? "\"counter\"" : piece;
    if (!keys.empty() || piece != "}") continue;
    // What follows the object is dropped, unless it is a second one, which the parser must refuse.
    if (!rest.starts_with('{') && rest.find("\n{") == std::string_view::npos) break;
  }
  if (!keys.empty()) {
    throw BadResults("the file ends early, at line " +
                     std::to_string(std::ranges::count(strict, '\n') + 1) +
                     ", as after an interrupted run");
  }
  return strict;
}

}  // namespace friends4::bench
