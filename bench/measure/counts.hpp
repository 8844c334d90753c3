// Counts that do not move with the machine's load: instructions, and the heap's.
#pragma once

#include "bench/run/callgrind.hpp"
#include "sampler.hpp"

namespace friends4::bench {

/// Gives each contender of a case its count for one iteration, as its one observation.
class Counter {
 public:
  Counter(ProcessRunner& runner, const Settings& settings)
      : runner_(runner), sampler_(runner, settings), callgrinds_(runner, Misses::skipped) {}

  /// Throws CannotCount, and OutOfTime at the deadline.
  void count(Case& of, double deadline);

 private:
  /// Each of these gives nothing if a contender was dropped.
  using Values = std::optional<std::vector<double>>;

  Values count_heap(Case& of);
  Values count_instructions(Case& of);
  Values read_meter(Case& of, std::int64_t iterations);
  std::optional<std::int64_t> iterations_of_full_run(Case& of, bool only_if_it_differs);

  ProcessRunner& runner_;
  Sampler sampler_;
  Callgrinds callgrinds_;
};

}  // namespace friends4::bench
