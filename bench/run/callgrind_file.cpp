#include "callgrind_file.hpp"

#include <algorithm>
#include <charconv>
#include <iterator>
#include <sstream>

namespace friends4::bench {
namespace {

using Words = std::vector<std::string>;

BadProfile bad_line(long number, const std::string& cause) {
  return BadProfile("line " + std::to_string(number) + " of Callgrind's output " + cause);
}

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) != 0;
}

Words words_of(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

std::uint64_t parse_number(std::string_view word, long line_number) {
  const bool hex = word.starts_with("0x");
  if (hex) word.remove_prefix(2);
  const char* const end = word.data() + word.size();
  std::uint64_t value = 0;
  const auto result = std::from_chars(word.data(), end, value, hex ? 16 : 10);
  if (result.ec != std::errc() || result.ptr != end)
    throw bad_line(line_number, "has something else where a number belongs");
  return value;
}

// Reads "ADDRESS LINE COUNT...", with the counts in the order of `events`. Callgrind calls
// instructions Ir, mispredicted branches Bcm and Bim, and first-level misses I1mr, D1mr and D1mw.
void read_costs(CountedInstruction& site, const Words& words, const Words& events,
                long line_number) {
  if (words.size() < 2 || words.size() - 2 > events.size())
    throw bad_line(line_number, "does not match the list of events");
  site.address = parse_number(words[0], line_number);
  site.line = parse_number(words[1], line_number);
  for (std::size_t index = 2; index < words.size(); ++index) {
    const std::string& event = events[index - 2];
    const auto count = static_cast<double>(parse_number(words[index], line_number));
    if (event == "Ir") site.counts.instructions += count;
    if (is_among(event, {"Bcm", "Bim"})) site.counts.branch_misses += count;
    if (is_among(event, {"I1mr", "D1mr", "D1mw"})) site.counts.cache_misses += count;
  }
}

// Records a call, and clears the site's counts: they are the callee's, and would be counted twice.
void mark_as_call(CountedInstruction& site, const std::string& callee, double calls) {
  site.callee = callee;
  site.calls = calls;
  site.callee_instructions = site.counts.instructions;
  // `operator new` is not listed, since it calls one of these.
  const bool allocates = is_among(
      callee, {"malloc", "calloc", "realloc", "aligned_alloc", "memalign", "posix_memalign"});
  site.counts = {.allocations = allocates ? calls : 0};
}

}  // namespace

// A line such as "fn=main" sets the context for the lines of costs that follow, which start with an
// address. "cfn=" and "calls=" say that the next such line is a call, of what and how often.
std::vector<CountedInstruction> parse_callgrind(std::string_view text) {
  constexpr std::size_t longest_name = 1024;
  std::vector<CountedInstruction> sites;
  Words events;
  CountedInstruction context;
  std::string callee;
  constexpr double not_a_call = -1;
  double calls = not_a_call;
  bool has_totals_line = false;
  long line_number = 0;
  std::istringstream lines{std::string(text)};
  for (std::string line; std::getline(lines, line);) {
    ++line_number;
    if (line.starts_with("0x")) {
      CountedInstruction& site = sites.emplace_back(context);
      read_costs(site, words_of(line), events, line_number);
      if (calls != not_a_call) mark_as_call(site, callee, calls);
      calls = not_a_call;
      continue;
    }
    if (line.starts_with("events:")) events = words_of(line.substr(line.find(':') + 1));
    has_totals_line |= line.starts_with("totals:");
    const std::string key = line.substr(0, line.find('='));
    const std::string value = line.substr(line.find('=') + 1, longest_name);
    if (key == "ob") context.object = value;
    if (is_among(key, {"fl", "fi", "fe"})) context.file = value;  // fi and fe: inlined code.
    if (key == "fn") context.function = value;
    if (key == "cfn") callee = value;
    if (key == "calls")
      calls = static_cast<double>(parse_number(value.substr(0, value.find(' ')), line_number));
  }
  if (!has_totals_line)
    throw BadProfile("Callgrind's output ends early, at line " + std::to_string(line_number));
  return sites;
}

std::string readable_name(std::string_view symbol) {
  std::string name;
  int depth = 0;  // How many brackets are open. Only the text outside them is kept.
  for (std::string_view rest = symbol; !rest.empty(); rest.remove_prefix(1)) {
    const char c = rest[0];
    if (depth == 0 && rest.starts_with("operator")) {
      // Cut at the next '(' or '<', but keep the 10 characters of "operator()" or "operator<<".
      const std::size_t parameters = rest.find('(', rest.starts_with("operator()") ? 10 : 0);
      name += rest.substr(0, std::min(parameters, rest.find('<', 10)));
      break;
    }
    const bool at_suffix =  // As in "f() const", "f() [clone .cold]" or "f() (.constprop.0)".
        rest.starts_with(" const") || rest.starts_with(" [") || rest.starts_with(" (.");
    if (depth == 0 && at_suffix) break;
    if (c == '<' || c == '(' || c == '[') ++depth;
    if (depth == 0) name += c;
    if (depth == 0 && c == ' ') name.clear();  // What came before was the return type.
    if (c == '>' || c == ')' || c == ']') depth = std::max(depth - 1, 0);
  }
  // Remove the "::" that a dropped "(anonymous namespace)" has left behind.
  for (std::size_t gap = 0; (gap = name.find("::::")) != std::string::npos;) name.erase(gap, 2);
  if (name.starts_with("::")) name.erase(0, 2);
  return name.empty() ? std::string(symbol) : name;
}

}  // namespace friends4::bench
