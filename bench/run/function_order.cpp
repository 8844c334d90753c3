#include "function_order.hpp"

#include <fmt/format.h>

#include <array>
#include <map>

namespace friends4::bench {

constexpr std::size_t cache_line = 64;

// Each filler is a section. The flag R in "axR" stops --gc-sections from removing it.
// About one function in 64 needs a given size. Making one in 50, plus 20, leaves room for chance.
std::string filler_assembly(std::size_t function_count) {
  const std::size_t fillers_per_size = function_count / 50 + 20;
  std::string text = ".section .note.GNU-stack,\"\",%progbits\n";
  for (std::size_t number = 0; number < cache_line * fillers_per_size; ++number)
    text += fmt::format(
        ".section .text.filler{0},\"axR\"\n.balign {1}\nfriends4_filler{0}: .fill {2}\n", number,
        cache_line, number % cache_line);
  return text;
}

std::string symbol_order(const std::vector<std::string>& functions, std::size_t seed) {
  std::multimap<std::size_t, std::string_view> by_hash;
  for (const std::string& name : functions)
    by_hash.emplace(std::hash<std::string>()(std::to_string(seed) + name), name);
  std::array<std::size_t, cache_line> used_by_size{};
  std::string text;
  for (const auto& [hash, name] : by_hash) {
    const std::size_t size = hash % cache_line;
    const std::size_t filler = used_by_size[size]++ * cache_line + size;  // The next unused one.
    text += fmt::format("friends4_filler{}\n{}\n", filler, name);
  }
  return text;
}

}  // namespace friends4::bench
