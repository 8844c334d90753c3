#include "callgrind_file.hpp"

#include <algorithm>
#include <charconv>
#include <iterator>
#include <sstream>
#include <utility>

namespace friends4::bench {
namespace {

constexpr std::size_t longest_name = 1024;

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) != 0;
}

std::vector<std::string> words_of(std::string_view text) {
  std::istringstream stream{std::string(text)};
  return {std::istream_iterator<std::string>(stream), {}};
}

class Parser {
 public:
  void read(std::string_view line) {
    ++line_number_;
    const std::size_t equals = line.find('=');
    const std::string_view key = line.substr(0, equals);
    const std::string_view value = line.substr(equals + 1, longest_name);
    if (line.starts_with("0x")) {
      read_counts(words_of(line));
    } else if (line.starts_with("events:")) {
      events_ = words_of(line.substr(line.find(':') + 1));
    } else if (line.starts_with("totals:")) {
      complete_ = true;
    } else if (key == "ob") {
      site_.object = value;
    } else if (is_among(key, {"fl", "fi", "fe"})) {
      site_.file = value;
    } else if (key == "fn") {
      site_.function = value;
    } else if (key == "cfn") {
      callee_ = value;
    } else if (key == "calls") {
      calls_ = static_cast<double>(number(value.substr(0, value.find(' '))));
      after_call_ = true;
    }
  }

  std::vector<Site> finish() {
    if (!complete_)
      throw BadProfile("Callgrind's output ends early, at line " + std::to_string(line_number_));
    return std::move(sites_);
  }

 private:
  void read_counts(const std::vector<std::string>& words) {
    if (words.size() < 2 || words.size() - 2 > events_.size())
      fail("does not match the list of events");
    Site& site = sites_.emplace_back(site_);
    site.address = number(words[0]);
    site.line = number(words[1]);
    // The line after a call holds the costs of the callee, which has lines of its own.
    if (std::exchange(after_call_, false)) {
      site.callee = callee_;
      site.calls = calls_;
      site.callee_instructions = words.size() > 2 ? static_cast<double>(number(words[2])) : 0;
      // `new` calls these, so it is not counted itself.
      if (is_among(callee_,
                   {"malloc", "calloc", "realloc", "aligned_alloc", "memalign", "posix_memalign"}))
        site.counts.allocations = calls_;
      return;
    }
    for (std::size_t index = 2; index < words.size(); ++index) {
      const std::string& event = events_[index - 2];
      const auto count = static_cast<double>(number(words[index]));
      if (event == "Ir") site.counts.instructions += count;
      if (is_among(event, {"Bcm", "Bim"})) site.counts.branch_misses += count;
      if (is_among(event, {"I1mr", "D1mr", "D1mw"})) site.counts.cache_misses += count;
    }
  }

  [[nodiscard]] std::uint64_t number(std::string_view word) const {
    const bool hex = word.starts_with("0x");
    if (hex) word.remove_prefix(2);
    std::uint64_t value = 0;
    const auto result =
        std::from_chars(word.data(), word.data() + word.size(), value, hex ? 16 : 10);
    if (result.ec != std::errc() || result.ptr != word.data() + word.size())
      fail("has something else where a number belongs");
    return value;
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw BadProfile("line " + std::to_string(line_number_) + " of Callgrind's output " + cause);
  }

  long line_number_ = 0;
  std::vector<std::string> events_;
  Site site_;
  double calls_ = 0;
  std::string callee_;
  bool after_call_ = false;
  bool complete_ = false;
  std::vector<Site> sites_;
};

}  // namespace

std::vector<Site> parse_callgrind(std::string_view text) {
  Parser parser;
  std::istringstream lines{std::string(text)};
  for (std::string line; std::getline(lines, line);) parser.read(line);
  return parser.finish();
}

std::string readable_name(std::string_view symbol) {
  std::string name;
  int depth = 0;
  for (std::string_view rest = symbol; !rest.empty(); rest.remove_prefix(1)) {
    const char c = rest[0];
    if (depth == 0 && rest.starts_with("operator")) {
      const std::size_t end = rest.find('(', rest.starts_with("operator()") ? 10 : 8);
      name += rest.substr(0, std::min(end, rest.find('<', 10)));
      break;
    }
    if (depth == 0 && rest.starts_with(" (.")) break;  // A copy that the compiler has specialised.
    if (c == '<' || c == '(' || c == '[') ++depth;
    // What stands before a space is a return type, unless the parameters are past.
    if (depth == 0 && c == ' ' && (rest.starts_with(" const") || rest.starts_with(" ["))) break;
    if (depth == 0) name += c;
    if (depth == 0 && c == ' ') name.clear();
    if (c == '>' || c == ')' || c == ']') depth = std::max(depth - 1, 0);
  }
  for (std::size_t gap = 0; (gap = name.find("::::")) != std::string::npos;) name.erase(gap, 2);
  if (name.starts_with("::")) name.erase(0, 2);
  return name.empty() ? std::string(symbol) : name;
}

}  // namespace friends4::bench
