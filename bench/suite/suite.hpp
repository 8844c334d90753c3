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
  /// Plays from the board `first` on, and returns a checksum of the answers.
  std::function<std::int64_t(benchmark::State& state, std::size_t first)> time;
  unsigned threads = 0;  ///< If not 0, it starts threads, and the wall clock times it.
};

std::vector<Benchmark> suite();

/// What `bench explain` asks for, or 0. Google Benchmark has a flag for it only from 1.8 on.
std::size_t fixed_iterations();

/// Whether any answer was wrong since the last call.
bool take_wrong_answer();

/// Stays alive, and times what `bench compare` asks for.
int serve_samples();

}  // namespace friends4::bench
