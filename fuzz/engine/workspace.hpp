// Where the fuzzers, their corpora and their findings are.
#pragma once

#include "fuzzer.hpp"

namespace friends4::fuzz {

struct Workspace {
  std::string state;     ///< Empty for .fuzz in the checkout, or without one in the current folder.
  std::string prebuilt;  ///< A folder of fuzzers to use in place of those that would be built.
  std::vector<std::string> flags;  ///< The user's, for libFuzzer.
  bool builds_quietly = false;

  /// Those named, or all, with `solve` first. Throws on a wrong name.
  static std::vector<std::string> targets(const std::vector<std::string>& names = {});
  /// All, or with `prebuilt` those that are there.
  [[nodiscard]] std::vector<std::string> available_targets() const;
  /// Throws unless each is available.
  void require(const std::vector<std::string>& names) const;

  /// They are built if they are stale, with `preset` or else each with its own.
  [[nodiscard]] std::vector<Fuzzer> fuzzers(const std::vector<std::string>& names,
                                            const std::string& preset = "") const;
  /// Within the state, and made if need be.
  [[nodiscard]] std::filesystem::path folder(const std::string& name) const;
};

/// Builds these targets of a CMake preset with clang, and gives the build folder.
std::filesystem::path build(const std::string& preset, const std::vector<std::string>& targets,
                            bool quietly = false);

}  // namespace friends4::fuzz
