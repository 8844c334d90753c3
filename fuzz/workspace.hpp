// Where the fuzz targets, their corpora and their findings are, and the verbs that work there.
#pragma once

#include "core/support/process/process.hpp"
#include "libfuzzer_log.hpp"

namespace friends4::fuzz {

struct Target {
  std::string name;
  std::filesystem::path program;
  std::filesystem::path seeds;   ///< Tracked, and never written to.
  std::filesystem::path corpus;  ///< What fuzzing has added.

  /// libFuzzer with our limits, the dictionary if there is one, and these arguments.
  [[nodiscard]] support::Command command(const std::vector<std::string>& arguments) const;
  [[nodiscard]] support::Command fuzzing(double seconds, std::size_t longest) const;
};

struct Workspace {
  std::string state;     ///< Empty for .fuzz in the checkout.
  std::string prebuilt;  ///< A folder of targets to use in place of those that would be built.

  /// Those named, or all, built with the CMake preset if they are stale.
  [[nodiscard]] std::vector<Target> targets(std::vector<std::string> names,
                                            const std::string& preset = "fuzz") const;
  /// Within the state, and made if need be.
  [[nodiscard]] std::filesystem::path folder(const std::string& name) const;
};

/// Builds these targets of a CMake preset with clang, and gives the build folder.
std::filesystem::path build(const std::string& preset, const std::vector<std::string>& targets);

/// Runs the target on one file.
support::Exit replay(const Target& target, const std::filesystem::path& file);

/// The smallest input found, in about 20 s, that fails too.
std::string minimise(const Target& target, std::string input);

/// The stack from `log`, the input drawn as text, a unit test and the replay command.
std::string describe_finding(const Target& target, const std::filesystem::path& file,
                             std::string_view log);

/// Sorted. Folders within it are left out.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder);

std::string status_text(const Target& target, const Status& status, const std::string& finding);

struct Campaign {
  std::vector<std::string> targets;
  double seconds = 60;  ///< Of wall time, for all the targets and cores.
  bool from_nothing = false;
  std::string markdown_file;
};

/// Prints `text`, also to the summary, and gives the exit status.
int conclude(const Campaign& campaign, const std::string& text, bool found);

int fuzz_command(const Workspace& workspace, const Campaign& campaign);

/// A user's C++ solution against the model. It needs no checkout.
int fuzz_solution_command(const std::string& file, const Campaign& campaign);

struct SlowestOptions {
  std::string name;  ///< Of a representation, unless there is a solution.
  std::string solution;
  std::string size = "30x30";
  double seconds = 60;
  std::string out = "slowest.txt";
};

int slowest_command(const SlowestOptions& options);

int replay_command(const Workspace& workspace, const std::vector<std::string>& files);
int merge_command(const Workspace& workspace, const std::vector<std::string>& folders);
int coverage_command(const Workspace& workspace, bool seeds_only);

}  // namespace friends4::fuzz
