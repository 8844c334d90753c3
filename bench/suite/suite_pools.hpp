// Which boards friends4-benchmarks times.
#pragma once

#include <friends4/friends4.hpp>

#include "suite.hpp"
#include "timed_loop.hpp"

namespace friends4::bench {

struct SuitePool {
  std::string name;  ///< WORKLOAD/MxN
  Size largest;
  std::size_t count;
  std::function<Board(std::size_t index)> board;
};

SuitePool pool_of(const Workload& workload, Size size, std::size_t cells = pool_cells);

std::vector<SuitePool> usual_pools();
std::vector<SuitePool> pools_for(const BoardFlags& flags);

}  // namespace friends4::bench
