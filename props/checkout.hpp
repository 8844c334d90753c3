#pragma once

#include <stdexcept>

#include "core/support/installation.hpp"

namespace friends4::props {

/// The source of friends4 that holds the current folder, or else the one that this program was
/// built in.
inline std::optional<std::filesystem::path> find_checkout() {
  for (const auto& start : {std::filesystem::current_path(), support::program_folder()}) {
    if (auto root = support::folder_above_with(start, "core/include/friends4/friends4.hpp"))
      return root;
  }
  return std::nullopt;
}

/// Throws, naming `purpose`, if there is none.
inline std::filesystem::path checkout(const std::string& purpose) {
  if (const auto root = find_checkout()) return *root;
  throw std::runtime_error(purpose + " needs the source of friends4; run it inside a checkout");
}

/// For CMake: a build for checks need not have what this CPU cannot run.
inline std::string best_build_option() {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx512f")) return "-DFRIENDS4_BEST_BUILD=AVX2";
#endif
  return "-DFRIENDS4_BEST_BUILD=";
}

}  // namespace friends4::props
