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
void solve_file(const std::string& file, const SolveOptions& options);

/// Prints what each line was taken for, then the answers. Bad input is printed up to its error.
void explain_reading(const std::string& file, const SolveOptions& options);

}  // namespace friends4::cli
