// What a build depends on, outside the project. A kept build holds only while none of it changes.
#pragma once

#include <filesystem>
#include <string>

namespace friends4::bench {

/// The first line of the C++ compiler's --version.
std::string compiler_version();

/// The environment variables that CMake and the compilers read, with their values.
std::string build_environment();

/// The compilers, headers and libraries that the builds in a cache have used, with a stamp for
/// each.
class OutsideFiles {
 public:
  explicit OutsideFiles(const std::filesystem::path& cache);

  [[nodiscard]] bool any_changed() const;
  void forget() const;
  /// Adds those that Ninja knows for this target.
  void record(const std::filesystem::path& build, const std::string& target) const;

 private:
  std::filesystem::path cache_;
  std::filesystem::path list_;
};

}  // namespace friends4::bench
