#include "function_order.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "core/support/process/process.hpp"

namespace friends4::bench {
namespace {

constexpr std::size_t cache_line = 64;

}  // namespace

FunctionOrder::FunctionOrder(const std::filesystem::path& program) {
  std::istringstream lines(support::run({{"nm", "--portability", "--defined-only", program}}).out);
  for (std::string name, kind, rest; lines >> name >> kind && std::getline(lines, rest);) {
    if (kind == "T" || kind == "t" || kind == "W") names_.push_back(name);
  }
}

std::size_t FunctionOrder::fillers_of_each_size() const { return names_.size() / 50 + 20; }

std::string FunctionOrder::fillers() const {
  std::string text = ".section .note.GNU-stack,\"\",%progbits\n";
  for (std::size_t number = 0; number < cache_line * fillers_of_each_size(); ++number) {
    // The flag R keeps it from --gc-sections.
    text += fmt::format(
        ".section .text.filler{0},\"axR\"\n.balign {1}\nfriends4_filler{0}: .fill {2}\n", number,
        cache_line, number % cache_line);
  }
  return text;
}

std::string FunctionOrder::symbols(std::size_t seed) const {
  const std::string salt = std::to_string(seed);
  std::vector<std::pair<std::size_t, std::size_t>> draws;
  for (const std::string& name : names_)
    draws.emplace_back(std::hash<std::string>()(salt + name), draws.size());
  std::ranges::sort(draws);
  std::array<std::size_t, cache_line> used{};
  std::string text;
  for (const auto& [draw, function] : draws) {
    const std::size_t size = draw % cache_line;
    text +=
        fmt::format("friends4_filler{}\n{}\n", used[size]++ * cache_line + size, names_[function]);
  }
  return text;
}

}  // namespace friends4::bench
