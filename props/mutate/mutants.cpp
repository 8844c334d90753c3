#include "mutants.hpp"

#include <regex>
#include <sstream>

namespace friends4::props {
namespace {

using Swap = std::pair<std::string_view, std::string_view>;

constexpr Swap two_way_swaps[]{
    {" < ", " <= "},     {" > ", " >= "},      {" == ", " != "},
    {" << ", " >> "},    {" & ", " | "},       {" && ", " || "},
    {"::And(", "::Or("}, {"::Shl(", "::Shr("}, {"::ShiftLeft<", "::ShiftRight<"}};
constexpr Swap one_way_swaps[]{{" ^ ", " | "}, {"::AndNot(", "::And("}, {"::Xor(", "::Or("}};

// Blanks out what must not be mutated: directives, comments, quoted text and unrolling hints.
std::string with_non_code_blanked(std::string line) {
  static const std::regex non_code(R"re(^#.*|//.*|"(\\.|[^"])*"|'(\\.|[^'])'|\w*UNROLL\(\d+\))re");
  for (std::smatch match; std::regex_search(line, match, non_code);)
    line.replace(match.position(), match.length(), match.length(), ' ');
  return line;
}

}  // namespace

std::vector<Mutant> mutants_of(const std::string& file, const std::string& text) {
  static const std::regex number(R"(\b\d+\b)");
  // A call or an assignment on one line, such as "  f(x);" or "  a[i] += b;".
  static const std::regex droppable_statement(
      R"( +(?!return|throw|using|break|continue)[\w:.*+\[\]>-]+(\(| [-+|&^]?= ).*; *)");
  std::vector<Mutant> mutants;
  std::istringstream lines(text);
  std::size_t line_number = 0;
  std::size_t offset = 0;
  bool starts_statement = true;  // False on a continuation line.
  for (std::string line; std::getline(lines, line); offset += line.size() + 1) {
    ++line_number;
    const std::string code = with_non_code_blanked(line);
    const auto add_mutant = [&](std::size_t at, std::size_t length, std::string_view to) {
      mutants.push_back(
          {file, line_number, offset, line, std::string(line).replace(at, length, to)});
    };
    const auto add_swaps = [&](std::string_view from, std::string_view to) {
      for (std::size_t at = 0; (at = code.find(from, at)) != std::string::npos; ++at)
        add_mutant(at, from.size(), to);
    };
    for (const Swap& swap : two_way_swaps) add_swaps(swap.first, swap.second);
    for (const Swap& swap : two_way_swaps) add_swaps(swap.second, swap.first);
    for (const Swap& swap : one_way_swaps) add_swaps(swap.first, swap.second);
    for (std::sregex_iterator match(code.begin(), code.end(), number), end; match != end; ++match)
      add_mutant(match->position(), match->length(), std::to_string(std::stoull(match->str()) + 1));
    if (starts_statement && std::regex_match(code, droppable_statement))
      add_mutant(code.find_first_not_of(' '), line.size(), ";");
    const std::size_t last = code.find_last_not_of(' ');
    if (last != std::string::npos)
      starts_statement = code[last] == ';' || code[last] == '{' || code[last] == '}';
  }
  return mutants;
}

}  // namespace friends4::props
