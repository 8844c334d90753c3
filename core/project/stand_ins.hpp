// Leads any build system to the script `compile`: by stand-ins for the compilers, which come first
// on the PATH, and by CMake's launchers for a compiler that is named with its folder.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

namespace friends4::bench {

struct StandIns {
  std::map<std::string, std::string> environment;  ///< For the build.
  std::set<std::string> compilers;                 ///< The real ones.
};

/// CMake looks for other tools beside CC and CXX, so for it those stay as they are.
StandIns write_stand_ins(const std::filesystem::path& folder, bool is_for_cmake);

}  // namespace friends4::bench
