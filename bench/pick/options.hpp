// `bench` itself, as the user asks for it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/support/report/outputs.hpp"

namespace friends4::bench {

struct PickOptions {
  std::vector<std::string> workloads;
  std::vector<std::string> sizes;
  std::string boards_file;
  std::vector<std::string> solutions;
  std::vector<std::string> solution_arguments;
  std::string solution_limit = "30x30";
  std::vector<std::string> solvers;  ///< Representations or builds; none is all.
  bool builds = false;
  std::string cpu;
  std::string by = "mean";
  std::string from = "board";
  std::uint64_t seed = 1;
  double seconds = 1.5;  ///< For each workload and size.
  bool details = false;
  support::Outputs outputs;
};

int pick_command(const PickOptions& options, const std::string& command_line);

}  // namespace friends4::bench
