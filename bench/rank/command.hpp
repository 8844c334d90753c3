#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace friends4::bench {

struct RankOptions {
  std::vector<std::string> workloads;
  std::vector<std::string> sizes{"30x30"};
  std::string boards_file;
  std::vector<std::string> solutions;
  std::uint64_t seed = 1;
  double seconds = 3;  ///< For each workload and size.
  std::string json_file;
  std::string html_file;
};

int rank_command(const RankOptions& options, const std::string& command_line);

}  // namespace friends4::bench
