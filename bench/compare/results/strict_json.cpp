#include <algorithm>

#include "formats.hpp"

namespace friends4::bench {

std::string to_strict_json(std::string_view text) {
  constexpr int deepest_nesting = 64;
  // The object starts a line; only the first can have an indent before it.
  const bool first_line = text.find('{') == text.find_first_not_of(" \t\r\n");
  const std::size_t start = first_line ? text.find('{') : text.find("\n{");
  if (start == std::string::npos)
    throw BadResults("no JSON found; write results with --benchmark_out=FILE");
  std::string strict(std::count(text.begin(), text.begin() + static_cast<long>(start), '\n'), '\n');
  bool in_string = false;
  int depth = 0;
  for (std::string_view rest = text.substr(start); !rest.empty();) {
    std::size_t length = in_string && rest[0] == '\\' ? 2 : 1;
    std::string_view piece = rest.substr(0, length);
    for (const std::string_view word : {"NaN", "-NaN", "Infinity", "-Infinity"}) {
      if (!in_string && rest.starts_with(word)) {
        piece = "null";
        length = word.size();
      }
    }
    if (piece == "\"") in_string = !in_string;
    if (!in_string)
      depth += piece == "[" || piece == "{" ? 1 : piece == "]" || piece == "}" ? -1 : 0;
    if (depth > deepest_nesting) throw BadResults("the JSON nests too deeply to be a result file");
    strict += piece;
    rest.remove_prefix(std::min(length, rest.size()));
    if (depth == 0 && piece == "}" && !rest.starts_with('{') &&
        rest.find("\n{") == std::string_view::npos)
      break;
  }
  if (depth > 0) {
    throw BadResults("the file ends early, at line " +
                     std::to_string(std::ranges::count(strict, '\n') + 1) +
                     ", as after an interrupted run");
  }
  return strict;
}

}  // namespace friends4::bench
