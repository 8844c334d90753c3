// What the puzzle adds to friends4 fuzz.
#pragma once

#include "fuzz/commands/commands.hpp"

namespace friends4::fuzz {

struct PuzzleOptions {
  Strings solvers;  ///< The values of --using.
  std::string solution;
  Strings solution_arguments;

  // The rest is for the verb slowest.
  std::string representation;
  std::string size = "30x30";
  double seconds = 60;
  std::string out = "slowest.txt";
};

/// Fuzzes a user's C++ solution against the model. It needs no checkout.
int fuzz_solution_command(const Options& options, const PuzzleOptions& puzzle);
/// Searches for the boards that run the most code, saves them, and times them.
int slowest_command(const PuzzleOptions& options);

/// If the fuzzer is from fuzz/targets, gives it its short name, seeds, weight and input format.
void adapt_own_target(Fuzzer& fuzzer);

// These are in inputs.cpp. `target` is the name of a file in fuzz/targets.
InputFormat bytes_format(const std::string& target);
InputFormat board_format(const std::string& target);
InputFormat large_board_format();

}  // namespace friends4::fuzz
