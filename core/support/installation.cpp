#include "installation.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

#include "files.hpp"
#include "quoting.hpp"

namespace friends4::support {

namespace fs = std::filesystem;

const std::string_view version = FRIENDS4_VERSION;

std::filesystem::path program_folder() { return fs::read_symlink("/proc/self/exe").parent_path(); }

fs::path data_file(std::string_view name) {
  return program_folder().parent_path() / "share/friends4" / name;
}

fs::path library_file(std::string_view name) {
  return program_folder().parent_path() / "lib/friends4" / name;
}

std::optional<fs::path> folder_above_with(fs::path start, const fs::path& file) {
  for (; start.has_relative_path(); start = start.parent_path()) {
    if (fs::exists(start / file)) return start;
  }
  return std::nullopt;
}

std::optional<std::string> find_program(const std::vector<std::string>& names) {
  const auto is_program = [](const fs::path& path) {
    std::error_code ignored;
    return access(path.c_str(), X_OK) == 0 && fs::is_regular_file(path, ignored);
  };
  for (const std::string& name : names) {
    if (name.find('/') != std::string::npos) {
      if (is_program(name)) return name;
      continue;
    }
    for (const fs::path folder : split(variable_or("PATH", "/usr/bin:/bin"), ':')) {
      if (is_program(folder / name)) return folder / name;
    }
  }
  return std::nullopt;
}

std::string require_program(const std::vector<std::string>& names, const std::string& package) {
  if (const auto program = find_program(names)) return *program;
  throw std::runtime_error(
      fmt::format("this needs {}, which is not installed; on Debian or Ubuntu: apt-get install {}",
                  names.front(), package));
}

std::string launcher() { return shell_word(variable_or("FRIENDS4_LAUNCHER", "friends4")); }

std::string variable_or(const char* name, const std::string& fallback) {
  const char* const value = std::getenv(name);
  return value != nullptr && *value != 0 ? value : fallback;
}

}  // namespace friends4::support
