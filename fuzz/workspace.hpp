// Where the fuzz targets, their corpora and their findings are.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "programs/process.hpp"

namespace friends4::fuzz {

struct Target {
  std::string name;
  std::filesystem::path program;
  std::filesystem::path seeds;   ///< Tracked, and never written to.
  std::filesystem::path corpus;  ///< What fuzzing has added.

  /// libFuzzer with our limits, the dictionary if there is one, and these arguments.
  [[nodiscard]] programs::Command command(const std::vector<std::string>& arguments) const;
};

struct WorkspaceOptions {
  std::string state;     ///< Empty for .fuzz in the checkout.
  std::string prebuilt;  ///< A folder of targets to use in place of those that would be built.
};

class Workspace {
 public:
  explicit Workspace(const WorkspaceOptions& options);

  /// Those named, or all, built with the CMake preset if they are stale.
  [[nodiscard]] std::vector<Target> targets(std::vector<std::string> names,
                                            const std::string& preset = "fuzz") const;
  [[nodiscard]] std::vector<std::string> target_names() const;

  [[nodiscard]] const std::filesystem::path& root() const { return root_; }
  [[nodiscard]] const std::filesystem::path& state() const { return state_; }

 private:
  [[nodiscard]] std::filesystem::path build(const std::string& preset) const;

  std::filesystem::path root_;
  std::filesystem::path state_;
  std::filesystem::path prebuilt_;
};

/// Sorted. Folders within it are left out.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder);

}  // namespace friends4::fuzz
