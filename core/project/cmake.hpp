// Configures the CMake project in FOLDER/source, and reads what CMake knows of it.
#pragma once

#include "core/support/process/process.hpp"
#include "project.hpp"

namespace friends4 {

/// Returns the command that configures into FOLDER/build.
support::Command configure_command(const Recipe& recipe, const fs::path& folder);

struct CMakeExecutable {
  std::string name;
  fs::path file;
  std::vector<fs::path> sources;  ///< Relative to FOLDER/source.
};

struct CMakeConfiguration {
  std::string name;
  std::vector<CMakeExecutable> executables = {};
};

/// After a successful configure, returns the only configuration, or the release among several.
CMakeConfiguration configuration_in(const fs::path& folder);

/// Returns each boolean option in the cache. It also works after a failed configure.
std::map<std::string, bool> options_in(const fs::path& folder);

/// Returns the names of the variables that the recipe sets with -D.
std::vector<std::string> cmake_variables_of(const Recipe& recipe);

}  // namespace friends4
