// What a build depends on, outside the project. A kept build holds only while none of it changes.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace friends4::bench {

/// The first line of the C++ compiler's --version: of the one that ran this link, or else of the
/// one that the environment names.
std::string compiler_version(std::vector<std::string> link = {});

/// The environment variables that CMake and the compilers read, with their values.
std::string build_environment();

/// The file in a cache that lists the compilers, headers and libraries that its builds have used,
/// with a stamp for each.
inline constexpr const char* outside_files = "outside-files";

bool any_outside_file_changed(const std::filesystem::path& cache);
/// Adds those that Ninja knows for these targets in the cache's build folder, and those among
/// `words`.
void record_outside_files(const std::filesystem::path& cache,
                          const std::vector<std::string>& targets, std::set<std::string> words);

}  // namespace friends4::bench
