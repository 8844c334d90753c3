// Google Benchmark executables, and how they are built and started.
#pragma once

#include "core/project/build.hpp"
#include "layouts.hpp"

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
  Environment variables = {};
  std::filesystem::path directory = {};  ///< To run in. Empty for the current one.
  support::Seconds timeout = {};         ///< Of one run.

  // Only for a revision.
  std::shared_ptr<const Checkout> checkout = {};
  std::shared_ptr<Layouts> links = {};
  std::size_t layouts = 0;  ///< How many it can have.
  std::size_t first_seed = 1;
  std::string compiler = {};
  std::vector<std::string> warnings = {};  ///< Of what its build could not give.

  [[nodiscard]] bool is_revision() const { return checkout != nullptr; }
  [[nodiscard]] std::string title() const { return is_revision() ? checkout->title() : label; }
  [[nodiscard]] support::Command command(std::size_t file) const;
};

/// In a checkout's folder. The loader looks there first.
inline constexpr const char* libraries_folder = "libraries";

/// Links them all at once, for the commands that follow. With no layout, or where one has none, it
/// is as the project links it.
void use_layout(const std::vector<const Program*>& programs, std::optional<std::size_t> layout);

/// The shared libraries that the command would load, by name. One that is missing has no path.
std::map<std::string, std::filesystem::path> libraries_of(support::Command start);

/// As the command would get it from its environment, to be changed in place.
std::string& variable_of(support::Command& command, const char* name);
/// Puts `folder` first among those in which the command looks for shared libraries.
void add_library_folder(support::Command& command, const std::filesystem::path& folder);

class NoBenchmarks : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The lines that each file prints for --benchmark_list_tests. Throws NoBenchmarks.
std::vector<std::vector<std::string>> list_benchmarks(const Program& program);

/// Such as "exited with status 1: cannot open the data", with the last thing that it said.
std::string describe_with_message(const support::Exit& exit);

/// From nothing, in a folder that goes with the last copy of the program. Throws BuildFailed.
Program build_revision(const Project& project, const std::string& revision);

}  // namespace friends4::bench
