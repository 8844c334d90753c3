// Which boards friends4-benchmarks times.
#pragma once

#include <friends4/friends4.hpp>

#include "suite.hpp"

namespace friends4::bench {

struct SuitePool {
  std::string name;  ///< WORKLOAD/MxN
  Size largest;
  std::function<std::vector<Board>()> make;
};

std::vector<SuitePool> usual_pools();
std::vector<SuitePool> pools_for(const BoardFlags& flags);

}  // namespace friends4::bench
