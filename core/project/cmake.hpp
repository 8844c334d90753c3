// Configures a CMake project that is checked out in FOLDER/source, and reads what CMake knows of
// it.
#pragma once

#include "core/support/process/process.hpp"
#include "project.hpp"

namespace friends4 {

/// Into FOLDER/build.
support::Command configure_command(const Recipe& recipe, const std::filesystem::path& folder);

struct CMakeExecutable {
  std::string name;
  std::filesystem::path file;
  std::vector<std::filesystem::path> sources;  ///< From FOLDER/source.
};

/// These two are for when that command has succeeded.
std::string configuration_in(const std::filesystem::path& folder);
std::vector<CMakeExecutable> executables_in(const std::filesystem::path& folder);

/// Each switch in the cache, and whether it is on. Also after that command has failed.
std::map<std::string, bool> options_in(const std::filesystem::path& folder);

/// The variables that the recipe sets, and of which the log says that nothing read them.
std::vector<std::string> unused_variables(const Recipe& recipe, const std::string& log);

}  // namespace friends4
