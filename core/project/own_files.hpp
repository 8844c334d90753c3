// All revisions are built in one source folder and one build folder, so a program that knows its
// CMAKE_SOURCE_DIR or CMAKE_BINARY_DIR knows the same path as every other. Between builds, those
// paths are links that lead each process to a copy of its own revision's files:
//
//     CACHE/source -> /proc/self/fd/100/source      100 is open on CACHE/trees/TREE
//     CACHE/build  -> /proc/self/fd/100/build
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace friends4::bench {

/// Where the real folders lie between builds.
inline constexpr const char* parked_folder = "parked";

/// Puts the links in the place of the real folders, unless they are there.
void park_folders(const std::filesystem::path& cache);

/// While one lives, the real folders are in their place.
class RealFolders {
 public:
  explicit RealFolders(std::filesystem::path cache);
  RealFolders(const RealFolders&) = delete;
  RealFolders& operator=(const RealFolders&) = delete;
  ~RealFolders();

  /// Copies all that a program may read, its shared libraries also to the top of `kept`. `strays`
  /// are the files in the source folder that the build wrote.
  void copy_to(const std::filesystem::path& kept, const std::vector<std::string>& strays) const;

 private:
  std::filesystem::path cache_;
};

}  // namespace friends4::bench
