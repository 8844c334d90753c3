#pragma once

#include <stdexcept>

#include "core/src/cells.hpp"
#include "core/support/installation.hpp"

namespace friends4::props {

/// Returns the checkout of friends4 that holds the current folder, or else the one in which this
/// program was built.
inline std::optional<std::filesystem::path> find_checkout() {
  for (const auto& start : {std::filesystem::current_path(), support::program_folder()}) {
    if (auto root = support::folder_above_with(start, "core/include/friends4/friends4.hpp"))
      return root;
  }
  return std::nullopt;
}

/// Returns the root of the checkout, or throws an error that says that `purpose` needs one.
inline std::filesystem::path checkout(const std::string& purpose) {
  if (const auto root = find_checkout()) return *root;
  throw std::runtime_error(purpose + " needs the source of friends4; run it inside a checkout");
}

/// Returns the CMake option that selects which builds of the kernels a preset compiles.
inline std::string kernel_macros_option(const std::string& preset) {
  std::string option = "-DFRIENDS4_KERNEL_MACROS=";
  // Highway's fallback build is SCALAR or EMU128, depending on the compiler. If this program has
  // SCALAR, make the preset's clang choose it too. "threads" has only one build, and no fallback.
  if (preset != "threads" && all_instruction_sets().back() == "SCALAR")
    option += "HWY_BROKEN_EMU128;";
#ifdef __x86_64__
  // Skip AVX-512 if this CPU lacks it, except for coverage, which lists such lines as not checked.
  if (preset != "coverage" && !__builtin_cpu_supports("avx512f"))
    option += "FRIENDS4_BEST_TARGET=HWY_AVX2";
#endif
  return option;
}

}  // namespace friends4::props
