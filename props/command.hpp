#pragma once

#include <cstdint>
#include <string>

namespace friends4::props {

struct Options {
  std::uint64_t seed = 1;
  int cases = 4000;
  int small_cells = 18;
  std::string board;  ///< If not empty, the one case: rows with '/' between them.
  std::string json_file;
};

int props_command(const Options& options);

}  // namespace friends4::props
