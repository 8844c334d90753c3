// From a revision to a program that can be run at any later time.
#pragma once

#include <map>
#include <stdexcept>

#include "project.hpp"

namespace friends4::bench {

/// With 16, the spread between layouts alone kept some intervals wider than 2%.
inline constexpr int layout_count = 32;

/// A Google Benchmark executable.
struct Program {
  std::string label;
  std::filesystem::path file = {};
  std::map<std::string, std::string> environment = {};
  // Only for a revision.
  std::vector<std::filesystem::path> layouts = {};  ///< The program, linked in shuffled orders.
  std::filesystem::path sources = {};               ///< A copy of its files.
  std::filesystem::path built_from = {};            ///< Where the compiler saw them.
  std::string compiler = {};
};

class BuildFailed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Builds it in a cache. "." is the working tree, with the new files that git does not ignore.
/// Throws BuildFailed.
Program build_revision(const Project& project, const std::string& revision);

}  // namespace friends4::bench
