#pragma once

#include <string>
#include <vector>

namespace friends4::cli {

struct SolveOptions {
  std::vector<std::string> files{"-"};
  std::string representation = "auto";
  int threads = 0;  ///< 0 is one for each core.
  bool json = false;
  bool explain = false;
};

/// Prints an answer for each board, in order. Those before a bad board are printed too.
void solve_files(const SolveOptions& options);

/// `solve --explain`: what each line of the file was taken for, and then each board's answer.
void explain_files(const SolveOptions& options);

}  // namespace friends4::cli
