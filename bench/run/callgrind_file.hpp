// Reads what Callgrind writes with --dump-instr=yes --compress-pos=no --compress-strings=no.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace friends4::bench {

struct Counts {
  double instructions = 0;
  double branch_misses = 0;
  double cache_misses = 0;  ///< Misses of the first-level caches.
  double allocations = 0;

  void add(const Counts& other, double weight = 1) {
    instructions += weight * other.instructions;
    branch_misses += weight * other.branch_misses;
    cache_misses += weight * other.cache_misses;
    allocations += weight * other.allocations;
  }

  [[nodiscard]] Counts per(double iterations) const {
    return {instructions / iterations, branch_misses / iterations, cache_misses / iterations,
            allocations / iterations};
  }

  /// Returns one figure to sort by, with the usual rough price of ten instructions for a miss.
  [[nodiscard]] double cost() const { return instructions + 10 * (branch_misses + cache_misses); }
};

/// The counts of one instruction, without those of what it calls.
struct CountedInstruction {
  std::string object;  ///< The executable or library.
  std::string function;
  std::string file;
  std::uint64_t line = 0;
  std::uint64_t address = 0;
  Counts counts = {};
  // The rest is set only for a call.
  std::string callee = {};
  double calls = 0;
  double callee_instructions = 0;
};

class BadProfile : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

std::vector<CountedInstruction> parse_callgrind(std::string_view text);  ///< Throws BadProfile.

/// Shortens a demangled name: "int a::List<int>::at(long) const" gives "a::List::at".
std::string readable_name(std::string_view symbol);

}  // namespace friends4::bench
