// Leads any build system to the script `compile`: by wrappers that come first on the PATH, and by
// CMake's launchers for a compiler that is named with its folder.
#pragma once

#include <filesystem>

#include "recipe.hpp"

namespace friends4 {

/// What the compiler is told that a checkout's folder is called. With one name for all, ccache can
/// serve them all. A process that has the folder as its `open_folder` can follow the name.
inline const std::filesystem::path common_folder_name = "/proc/self/fd/100";

/// Writes the wrappers into a checkout's folder, and returns `environment` with all that leads to
/// them. CMake looks for other tools beside CC and CXX, so for it those stay as they are.
Environment wrap_compilers(const std::filesystem::path& checkout, Environment environment,
                           bool is_for_cmake);

}  // namespace friends4
