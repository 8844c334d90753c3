// --workload, --size and --boards, which friends4-benchmarks and friends4 bench both take.
#pragma once

#include <friends4/friends4.hpp>

namespace friends4::bench {

struct BoardFlags {
  std::vector<std::string> workloads = {};
  std::vector<std::string> sizes = {};
  std::string file = {};

  [[nodiscard]] bool empty() const { return workloads.empty() && sizes.empty() && file.empty(); }
};

/// Removes the flags from `arguments`, where each is written as "--size 8x8" or "--size=8x8".
BoardFlags take_board_flags(std::vector<std::string>& arguments);

/// "random-2..5" stands for 2, 3, 4 and 5 colours. A workload that is named twice comes once.
std::vector<Workload> parse_workloads(const std::vector<std::string>& texts);

/// "8x8..40x40" doubles the sides: 8x8, 16x16, 32x32 and 40x40. A repeated size comes once.
std::vector<Size> parse_sizes(const std::vector<std::string>& texts);

struct GeneratedBoards {
  Workload workload;
  Size size;
};

/// Returns each workload at each size, with defaults for both. --boards alone generates nothing.
std::vector<GeneratedBoards> boards_to_generate(const BoardFlags& flags);

}  // namespace friends4::bench
