// The benchmarks of friends4-benchmarks: REPRESENTATION/WORKLOAD/MxN and call/NAME/WORKLOAD/MxN.
#pragma once

#include "board_flags.hpp"
#include "timed_loop.hpp"

namespace friends4::bench {

inline constexpr std::uint64_t suite_seed = 1;

struct SuitePool {
  std::string name;  ///< WORKLOAD/MxN
  Size largest;
  std::size_t count;
  std::function<Board(std::size_t index)> board;
};

SuitePool pool_of(const Workload& workload, Size size, std::size_t cells = pool_cells);
/// Returns the pools that the flags name, or the usual ones if there are no flags.
std::vector<SuitePool> pools_for(const BoardFlags& flags);

/// Registers them with Google Benchmark. Throws if a flag has a wrong name or file.
void register_benchmarks(const BoardFlags& flags);
bool any_answer_was_wrong();

}  // namespace friends4::bench
