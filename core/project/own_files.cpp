#include "own_files.hpp"

#include "core/support/process/process.hpp"

namespace friends4::bench {
namespace {

namespace fs = std::filesystem;

constexpr const char* shared_folders[]{"source", "build"};

bool is_only_for_building(const fs::path& path) {
  return path.filename() == "CMakeFiles" || path.filename() == ".git" || path.extension() == ".o" ||
         path.extension() == ".a";
}

// No hard links here, since a build may rewrite a file in place.
void copy_build(const fs::path& from, const fs::path& to) {
  fs::create_directory(to);
  for (const fs::path& path : fs::directory_iterator(from)) {
    if (is_only_for_building(path)) continue;
    if (fs::is_directory(fs::symlink_status(path))) {
      copy_build(path, to / path.filename());
    } else {
      fs::copy(path, to / path.filename(), fs::copy_options::copy_symlinks);
    }
  }
}

void copy_shared_libraries(const fs::path& from, const fs::path& to) {
  for (const fs::path& file : fs::recursive_directory_iterator(from)) {
    const bool is_library = (file.filename().string() + '.').find(".so.") != std::string::npos;
    if (is_library && fs::is_regular_file(file))
      fs::copy_file(file, to / file.filename(), fs::copy_options::skip_existing);
  }
}

}  // namespace

void park_folders(const fs::path& cache) {
  const fs::path own_folder = "/proc/self/fd/" + std::to_string(support::Process::folder_fd);
  fs::create_directory(cache / parked_folder);
  for (const char* name : shared_folders) {
    if (fs::is_symlink(cache / name)) continue;
    if (fs::exists(cache / name)) fs::rename(cache / name, cache / parked_folder / name);
    fs::create_directory_symlink(own_folder / name, cache / name);
  }
}

RealFolders::RealFolders(fs::path cache) : cache_(std::move(cache)) {
  for (const char* name : shared_folders) {
    fs::create_directory(cache_ / parked_folder / name);
    fs::remove(cache_ / name);
    fs::rename(cache_ / parked_folder / name, cache_ / name);
  }
}

RealFolders::~RealFolders() {
  try {
    park_folders(cache_);
  } catch (const fs::filesystem_error&) {
    // The disk is full. It is tried again, with an error, before any program is handed out.
  }
}

void RealFolders::copy_to(const fs::path& kept, const std::vector<std::string>& strays) const {
  copy_build(cache_ / "build", kept / "build");
  // Git replaces a file and never rewrites it, so a hard link keeps this revision's text.
  support::output_of({{"cp", "--archive", "--link", cache_ / "source", kept}});
  for (const std::string& file : strays) {
    if (!fs::is_regular_file(fs::symlink_status(kept / "source" / file))) continue;
    fs::remove(kept / "source" / file);
    if (!is_only_for_building(file))
      fs::copy_file(cache_ / "source" / file, kept / "source" / file);
  }
  for (const char* name : shared_folders) copy_shared_libraries(cache_ / name, kept);
}

}  // namespace friends4::bench
