#pragma once

#include "bench/suite/board_flags.hpp"
#include "core/support/report/outputs.hpp"

namespace friends4::bench {

struct PickOptions {
  BoardFlags boards;
  std::vector<std::string> solutions;
  std::vector<std::string> solution_arguments;
  std::string solution_limit = "30x30";
  std::vector<std::string> solvers;  ///< Representations or builds. If empty, all are ranked.
  bool builds = false;  ///< Whether each build of a representation is ranked separately.
  std::string cpu;      ///< The highest instruction set to use, such as "AVX2". Empty for no limit.
  std::string by = "mean";     ///< What to pick by: "mean", "p99" or "memory".
  std::string from = "board";  ///< The input that timing starts from: "board" or "rows".
  std::uint64_t seed = 1;
  double seconds = 1.5;  ///< For each workload and size.
  bool details = false;
  support::Outputs outputs;
};

int pick_command(const PickOptions& options, const std::string& command_line);

}  // namespace friends4::bench
