#pragma once

#include <cstdint>
#include <string>

namespace friends4::props {

struct Options {
  std::uint64_t seed = 1;
  int cases = 0;  ///< 0 is 4000, or 1000 for a solution.
  int small_cells = 18;
  std::string board;  ///< If not empty, the one case: rows with '/' between them.
  std::string solution;
  std::string json_file;
};

int props_command(Options options);

}  // namespace friends4::props
