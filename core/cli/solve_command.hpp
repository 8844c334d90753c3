#pragma once

#include <string>
#include <vector>

namespace friends4::cli {

struct SolveOptions {
  std::vector<std::string> files{"-"};
  std::string representation = "auto";
  int threads = 0;  ///< With 0, there is one thread for each core.
  bool json = false;
  bool explain = false;
};

/// Prints an answer for each board, in order. Those before a bad board are printed too.
void solve_files(const SolveOptions& options);

/// Prints what each line of each file was taken for, and then each board's answer.
void explain_files(const SolveOptions& options);

}  // namespace friends4::cli
