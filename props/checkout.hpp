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

}  // namespace friends4::props
