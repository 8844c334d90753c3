// Google Benchmark executables, and how they are built and started.
#pragma once

#include "core/project/build.hpp"

namespace friends4::bench {

struct Layouts;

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
  std::shared_ptr<Layouts> links = {};  ///< The state of its layouts, shared by all its copies.
  std::size_t layouts = 0;              ///< How many it can have, or 0 if it cannot be relinked.
  std::size_t first_seed = 1;           ///< The seed of layout 0. Layout N has this plus N.
  std::string compiler = {};
  std::vector<std::string> warnings = {};  ///< What its build could not provide.

  [[nodiscard]] bool is_revision() const { return checkout != nullptr; }
  [[nodiscard]] std::string title() const { return is_revision() ? checkout->title() : label; }
  [[nodiscard]] support::Command command(std::size_t file) const;
};

/// A subfolder of each checkout, which comes first in its programs' LD_LIBRARY_PATH.
inline constexpr const char* libraries_folder = "libraries";

/// Maps each shared library that the command would load to its path, which is empty if missing.
std::map<std::string, fs::path> libraries_of(support::Command start);

support::Command with_arguments(support::Command command, const std::vector<std::string>& more);
/// Returns an environment variable of the command, for editing. It starts with our own value.
std::string& variable_of(support::Command& command, const char* name);
void add_library_folder(support::Command& command, const fs::path& folder);

class NoBenchmarks : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Returns the lines that each file prints for --benchmark_list_tests. Throws NoBenchmarks.
std::vector<std::vector<std::string>> list_benchmarks(const Program& program);

/// Describes an exit with its last line of stderr: "exited with status 1: cannot open the data".
std::string describe_with_message(const support::Exit& exit);

/// Builds in a folder that is removed with the last copy of the Program. Throws BuildFailed.
Program build_revision(const Project& project, const std::string& revision);

}  // namespace friends4::bench
