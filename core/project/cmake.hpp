// Configures the CMake project in FOLDER/source, and reads what CMake knows of it.
#pragma once

#include "core/support/process/process.hpp"
#include "project.hpp"

namespace friends4 {

/// Returns the command that configures into FOLDER/build, and asks CMake to list the targets there.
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

/// Reads the executables after a successful configure. Of several build types, it prefers Release.
CMakeConfiguration read_cmake_configuration(const fs::path& folder);

/// Returns each ON/OFF option in CMakeCache.txt, which exists even after a failed configure.
std::map<std::string, bool> boolean_options_in(const fs::path& folder);

std::vector<std::string> names_of_defined_variables(const Recipe& recipe);

}  // namespace friends4
