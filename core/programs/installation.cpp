#include "programs/installation.hpp"

#include <cstdlib>

#include "programs/terminal.hpp"

namespace friends4::programs {

namespace fs = std::filesystem;

fs::path program_folder() { return fs::read_symlink("/proc/self/exe").parent_path(); }

fs::path data_file(std::string_view name) {
  return program_folder().parent_path() / "share/friends4" / name;
}

fs::path checkout(const std::string& purpose) {
  for (const fs::path& start : {fs::current_path(), program_folder()}) {
    for (fs::path folder = start; folder.has_relative_path(); folder = folder.parent_path()) {
      if (fs::exists(folder / "core/include/friends4/friends4.hpp")) return folder;
    }
  }
  throw std::runtime_error(purpose + " needs the source of friends4; run it inside a checkout");
}

std::string launcher() {
  const char* const name = std::getenv("FRIENDS4_LAUNCHER");  // Set by ./run and by friends4.
  return name != nullptr ? shell_word(name) : "friends4";
}

}  // namespace friends4::programs
