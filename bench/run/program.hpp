// Google Benchmark executables, and how they are built and started.
#pragma once

#include "core/project/build.hpp"

namespace friends4::bench {

struct LayoutState;

struct Executable {
  fs::path path;
  std::string label;
};

/// One executable, or all of a revision's.
struct Program {
  std::string label;
  std::vector<Executable> files = {};
  std::vector<std::string> arguments = {};
  Environment variables = {};
  fs::path directory = {};        ///< Where it runs. Empty for the current folder.
  support::Seconds timeout = {};  ///< For one run.

  // The rest is set only for a revision.
  std::shared_ptr<const Checkout> checkout = {};
  std::shared_ptr<LayoutState> layout_state = {};  ///< All copies of the Program share it.
  std::size_t layouts = 0;     ///< The number of layouts, or 0 if it cannot be relinked.
  std::size_t first_seed = 1;  ///< The seed of layout 0. Layout N has this plus N.
  std::string compiler = {};
  std::vector<std::string> warnings = {};  ///< What its build could not provide.

  [[nodiscard]] bool is_revision() const { return checkout != nullptr; }
  [[nodiscard]] std::string title() const { return is_revision() ? checkout->title() : label; }
  [[nodiscard]] support::Command command(std::size_t file) const;
};

/// A subfolder of each checkout, which comes first in its programs' LD_LIBRARY_PATH.
inline constexpr const char* libraries_folder = "libraries";

/// Maps each shared library that the command would load to its path, which is empty if missing.
std::map<std::string, fs::path> shared_libraries_of(support::Command command);

support::Command with_arguments(support::Command command, const std::vector<std::string>& more);
/// Returns the command's environment variable. If it has none, it first gets this process's value.
std::string& editable_variable(support::Command& command, const char* name);
void prepend_to_library_path(support::Command& command, const fs::path& folder);

class NoBenchmarks : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Returns the lines that each file prints for --benchmark_list_tests. Throws NoBenchmarks.
std::vector<std::vector<std::string>> list_benchmarks(const Program& program);

/// Describes an exit with its last line of stderr: "exited with status 1: cannot open the data".
std::string describe_exit_and_error(const support::Exit& exit);

/// Builds the revision in a folder that the last copy of the Program removes. Throws BuildFailed.
Program build_revision(const Project& project, const std::string& revision);

}  // namespace friends4::bench
