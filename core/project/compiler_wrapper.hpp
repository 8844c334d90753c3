// Makes any build system run its compiler through the script `compile`. Wrappers come first on the
// PATH, and CMake's launchers catch a compiler that is named by its full path.
#pragma once

#include "recipe.hpp"

namespace friends4 {

/// Writes compiler wrappers into a checkout's folder, and makes `environment` select them.
void wrap_compilers(const fs::path& checkout, Environment& environment, bool is_for_cmake);

}  // namespace friends4
