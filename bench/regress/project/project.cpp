#include "project.hpp"

#include "core/support/files.hpp"
#include "core/support/installation.hpp"
#include "git.hpp"
#include "old_releases.hpp"
#include "project_file.hpp"

namespace friends4::bench {
namespace {

namespace fs = std::filesystem;

constexpr const char* project_file_name = "friends4.json";

std::optional<Project> described_in(const fs::path& repository) {
  const fs::path file = repository / project_file_name;
  if (fs::exists(file)) return parse_project_file(support::read_file(file), fs::proximate(file));
  if (fs::exists(repository / old_releases::telltale_file))
    return parse_project_file(old_releases::project_file, "");
  return std::nullopt;
}

// The current one. With nothing to go on there, the one that this program was built in will do.
fs::path choose_repository(bool has_target) {
  const std::optional<fs::path> current = repository_of(".");
  if (current && (has_target || described_in(*current))) return *current;
  if (has_target) throw std::runtime_error("--target needs a git repository; run it inside one");
  if (const auto own = support::folder_above_with(support::program_folder(), project_file_name))
    return *own;
  throw std::runtime_error(
      "a git revision needs --target, or a friends4.json at the root of its repository");
}

}  // namespace

Project open_project(Project flags) {
  flags.repository = choose_repository(!flags.target.empty());
  const Project file = described_in(flags.repository).value_or(Project());
  if (flags.target.empty()) flags.target = file.target;
  if (flags.filter.empty()) flags.filter = file.filter;
  // In CMake the last value of an option holds.
  flags.cmake_arguments.insert(flags.cmake_arguments.begin(), file.cmake_arguments.begin(),
                               file.cmake_arguments.end());
  if (flags.target.empty())
    throw std::runtime_error("friends4.json names no \"target\"; add one, or pass --target");
  return flags;
}

}  // namespace friends4::bench
