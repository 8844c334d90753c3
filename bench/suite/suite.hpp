// The benchmarks of friends4-benchmarks: REPRESENTATION/WORKLOAD/MxN and call/NAME/WORKLOAD/MxN.
#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <string>
#include <vector>

namespace friends4::bench {

inline constexpr std::uint64_t suite_seed = 1;

struct Benchmark {
  std::string name;
  /// Returns a checksum of the answers.
  std::function<std::int64_t(benchmark::State& state)> time;
  unsigned threads = 0;  ///< If not 0, it starts threads, and the wall clock times it.
};

/// As `friends4 bench` takes them. With none, the suite has its usual boards.
struct BoardFlags {
  std::vector<std::string> workloads;
  std::vector<std::string> sizes;
  std::vector<std::string> files;
};

/// Throws on a wrong name or file.
std::vector<Benchmark> suite(const BoardFlags& flags);

bool any_answer_was_wrong();

}  // namespace friends4::bench
