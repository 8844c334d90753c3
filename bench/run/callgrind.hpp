// Counts what a benchmark's timed loop does, under Callgrind.
#pragma once

#include <bit>

#include "callgrind_file.hpp"
#include "process_runner.hpp"

namespace friends4::bench {

class CannotCount : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The counts of a timed loop, summed over its `iterations`.
struct CountedLoop {
  std::vector<CountedInstruction> sites = {};
  double iterations = 1;
  bool has_pauses = false;
  std::optional<std::string> failure = {};  ///< If the benchmark failed, there are no sites.

  /// Returns the instructions of one iteration.
  [[nodiscard]] double instructions() const {
    double total = 0;
    for (const CountedInstruction& site : sites) total += site.counts.instructions;
    return total / iterations;
  }
};

/// A loop for each contender, or nullopt where its program has no such benchmark.
using CountedLoops = std::vector<std::optional<CountedLoop>>;

/// Branches and caches are simulated only on request, since that takes several times as long.
enum class Misses { skipped, simulated };

/// Returns how many iterations fit a budget of instructions, and at least 1. It rounds down to a
/// power of two, so that a small change of the code does not change what is counted.
inline std::int64_t iterations_within(double budget, double instructions_in_each) {
  const double most = std::max(budget / std::max(instructions_in_each, 1.0), 1.0);
  return std::bit_floor(static_cast<unsigned>(most));
}

/// Runs any number of sides under Callgrind, and starts each when it is first needed.
class CallgrindPool {
 public:
  CallgrindPool(ProcessRunner& runner, Misses misses) : runner_(runner), misses_(misses) {}

  /// Counts the same number of iterations of each contender, after a warm-up. By default that is as
  /// many as fit the `budget` of instructions. Throws CannotCount.
  CountedLoops count(const Contenders& group, double budget,
                     std::optional<std::int64_t> iterations);

 private:
  class Callgrind;

  CountedLoops count_in_parallel(const Contenders& group, std::int64_t iterations);

  ProcessRunner& runner_;
  Misses misses_;
  std::map<std::pair<const Side*, std::size_t>, std::shared_ptr<Callgrind>> by_executable_;
};

}  // namespace friends4::bench
