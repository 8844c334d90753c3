// Which boards friends4-benchmarks times.
#pragma once

#include "board_flags.hpp"
#include "timed_loop.hpp"

namespace friends4::bench {

inline constexpr std::uint64_t suite_seed = 1;

struct SuitePool {
  std::string name;  ///< WORKLOAD/MxN
  Size largest;      ///< The most rows and the most columns of any board.
  std::size_t count;
  std::function<Board(std::size_t index)> board;
};

SuitePool generated_pool(const Workload& workload, Size size, std::size_t cells = pool_cells);
/// Returns the pools that the flags name, or the usual ones if there are no flags.
std::vector<SuitePool> pools_for(const BoardFlags& flags);

}  // namespace friends4::bench
