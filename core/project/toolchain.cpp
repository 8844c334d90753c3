#include "toolchain.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <iomanip>
#include <sstream>

#include "core/support/files.hpp"
#include "core/support/installation.hpp"
#include "core/support/process/process.hpp"

namespace friends4::bench {
namespace {

namespace fs = std::filesystem;

// Empty for anything but a file. An upgrade may set an older time, which Ninja would not notice.
std::string stamp_of(const std::string& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return "";
  return fmt::format("{}:{}.{}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

std::map<std::string, std::string> read_stamps(const fs::path& list) {
  std::map<std::string, std::string> stamps;
  std::ifstream lines(list);
  for (std::string stamp, file; lines >> stamp >> std::ws && std::getline(lines, file);)
    stamps[file] = stamp;
  return stamps;
}

// Headers stand one to a line. Compilers and libraries are words of the commands.
std::set<std::string> paths_known_to_ninja(const fs::path& build,
                                           const std::vector<std::string>& targets) {
  std::set<std::string> paths;
  std::istringstream headers(support::run({{"ninja", "-C", build, "-t", "deps"}}).out);
  for (std::string path; std::getline(headers >> std::ws, path);) paths.insert(path);
  support::Command list{{"ninja", "-C", build, "-t", "commands"}};
  list.arguments.insert(list.arguments.end(), targets.begin(), targets.end());
  std::istringstream commands(support::run(list).out);
  for (std::string word; commands >> std::quoted(word);) paths.insert(word);
  return paths;
}

}  // namespace

std::string compiler_version(std::vector<std::string> link) {
  std::istringstream command(support::variable_or("CXX", "c++"));  // It may be "ccache g++".
  std::vector<std::string> words(std::istream_iterator<std::string>(command), {});
  if (!link.empty()) words = {link.front().ends_with("ccache") ? link.at(1) : link.front()};
  words.emplace_back("--version");
  const std::string text = support::output_of({words});
  return text.substr(0, text.find('\n'));
}

std::string build_environment() {
  std::string text;
  for (const char* name :
       {"CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "ASM", "ASMFLAGS", "CPATH",
        "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "PKG_CONFIG_PATH",
        "CMAKE_PREFIX_PATH", "CMAKE_TOOLCHAIN_FILE", "benchmark_DIR", "benchmark_ROOT"})
    text += fmt::format("{}={}\n", name, support::variable_or(name, ""));
  return text;
}

bool any_outside_file_changed(const fs::path& cache) {
  for (const auto& [file, stamp] : read_stamps(cache / outside_files)) {
    if (stamp_of(file) != stamp) return true;
  }
  return false;
}

void record_outside_files(const fs::path& cache, const std::vector<std::string>& targets,
                          std::set<std::string> words) {
  const auto is_outside = [&](const std::string& path) {
    // Our own files count by their content, in the name of the cache.
    for (const fs::path& inside : {cache, support::data_file(""), support::library_file("")}) {
      if (path.starts_with(inside.string())) return false;
    }
    return path.starts_with('/');
  };
  std::map<std::string, std::string> stamps = read_stamps(cache / outside_files);
  if (!targets.empty()) words.merge(paths_known_to_ninja(cache / "build", targets));
  for (const std::string& path : words) {
    if (is_outside(path) && !stamp_of(path).empty()) stamps[path] = stamp_of(path);
  }
  std::string text;
  for (const auto& [file, stamp] : stamps) text += fmt::format("{} {}\n", stamp, file);
  support::write_file(cache / outside_files, text);
}

}  // namespace friends4::bench
