// Builds what is checked out in a cache's source folder, by CMake or by the project's own command.
#pragma once

#include "program.hpp"

namespace friends4::bench {

struct Checkout {
  std::string label;
  std::filesystem::path cache;
  std::vector<std::string> missing_submodules;
};

struct Built {
  std::vector<std::filesystem::path> programs = {};
  std::vector<std::string> warnings = {};
};

/// Throws BuildFailed.
Built build(const Recipe& recipe, const Checkout& checkout,
            const std::map<std::string, std::string>& environment);

/// From its first error on, and what to do if that names a submodule that is not checked out.
std::string describe_failed_build(const support::Exit& exit,
                                  const std::vector<std::string>& missing_submodules);

}  // namespace friends4::bench
