// Google Benchmark executables, and how they are built and started.
#pragma once

#include "core/support/process/process.hpp"
#include "project.hpp"

namespace friends4::bench {

struct Executable {
  std::filesystem::path path;
  std::string label;
};

/// One executable, or all of a revision's.
struct Program {
  std::string label;
  std::vector<Executable> files = {};
  std::vector<std::string> arguments = {};
  std::vector<std::string> variables = {};  ///< Of the environment, as NAME=VALUE.
  std::filesystem::path directory = {};     ///< To run in. Empty for the current one.
  support::Seconds timeout = {};            ///< Of one run.

  // Only for a revision, whose shared libraries lie beside it.
  /// Each folder gets the executables and those libraries, linked in a shuffled order, when it is
  /// first needed.
  std::vector<std::filesystem::path> layouts = {};
  std::filesystem::path sources = {};     ///< A copy of its files.
  std::filesystem::path built_from = {};  ///< Where the compiler saw them.
  std::string compiler = {};
  std::vector<std::string> warnings = {};  ///< Of what its build could not give.

  [[nodiscard]] bool is_revision() const { return !sources.empty(); }
  /// Without a layout, or where it has none, this is the executable as the project links it.
  [[nodiscard]] support::Command command(std::size_t file,
                                         std::optional<std::size_t> layout = {}) const;
};

/// As the command would get it from its environment, to be changed in place.
std::string& variable_of(support::Command& command, const char* name);
/// Puts `folder` first among those in which the command looks for shared libraries.
void add_library_folder(support::Command& command, const std::filesystem::path& folder);

class NoBenchmarks : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The lines that each file prints for --benchmark_list_tests. Throws NoBenchmarks.
std::vector<std::vector<std::string>> list_benchmarks(const Program& program,
                                                      std::optional<std::size_t> layout = {});

/// Such as "exited with status 1: cannot open the data", with the last thing that it said.
std::string describe_with_message(const support::Exit& exit);

/// The revision's own fault. A full disk or a compiler that is killed is a plain runtime_error.
class BuildFailed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Builds it in a cache, so that it can be run at any later time. "." is the working tree, with the
/// new files that git does not ignore. Throws BuildFailed.
Program build_revision(const Project& project, const std::string& revision);

}  // namespace friends4::bench
