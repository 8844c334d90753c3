// What a build depends on, outside the project. A kept build holds only while none of it changes.
#pragma once

#include <filesystem>
#include <string>

namespace friends4::bench {

/// The first line of the C++ compiler's --version: of the one that CMake chose for this build
/// folder, or else of the one that the environment names.
std::string compiler_version(const std::filesystem::path& build = {});

/// The environment variables that CMake and the compilers read, with their values.
std::string build_environment();

/// The file in a cache that lists the compilers, headers and libraries that its builds have used,
/// with a stamp for each.
inline constexpr const char* outside_files = "outside-files";

bool any_outside_file_changed(const std::filesystem::path& cache);
/// Adds those that Ninja knows for this target, in the cache's build folder.
void record_outside_files(const std::filesystem::path& cache, const std::string& target);

}  // namespace friends4::bench
