// What the race measures and the ranking judges.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace friends4::bench {

struct Timing {
  std::string name;
  /// By pass. The slices of one pass ran within milliseconds of each other, so they share its
  /// noise.
  std::map<int, double> ns_per_board = {};
  double allocations = 0;   ///< For each board.
  std::string excuse = {};  ///< Why there are no slices.
};

struct WorkloadTimings {
  std::string name;
  std::string size;
  std::vector<Timing> timings = {};
};

}  // namespace friends4::bench
