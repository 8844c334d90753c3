// What the puzzle adds to friends4 fuzz.
#pragma once

#include "fuzz/commands/commands.hpp"
#include "props/solution/source_file.hpp"

namespace friends4::fuzz {

/// If it is one of the library's own targets, gives it its name, seeds, share and input format.
void adapt_own_target(Fuzzer& fuzzer);

// inputs.cpp. `target` is the name of a file in fuzz/targets.
std::shared_ptr<InputFormat> bytes_format(const std::string& target);
std::shared_ptr<InputFormat> board_format(const std::string& target);
std::shared_ptr<InputFormat> large_board_format();
std::shared_ptr<InputFormat> solution_format(const props::SourceFile& solution);

/// A user's C++ solution against the model. It needs no checkout.
int fuzz_solution_command(const Options& options, props::SourceFile source);

struct SlowestOptions {
  std::string name;  ///< Of a representation, unless there is a solution.
  std::string solution;
  std::string size = "30x30";
  double seconds = 60;
  std::string out = "slowest.txt";
};

int slowest_command(const SlowestOptions& options,
                    const std::vector<std::string>& solution_arguments);

}  // namespace friends4::fuzz
