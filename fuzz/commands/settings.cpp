// Which project is fuzzed, and how: the flags say it, or else the key "fuzz" of its friends4.json.
#include <fmt/format.h>

#include "commands.hpp"
#include "core/project/git.hpp"
#include "core/support/files.hpp"
#include "core/support/installation.hpp"
#include "core/support/quoting.hpp"

namespace friends4::fuzz {
namespace {

std::optional<FuzzSettings> settings_in(const fs::path& root) {
  return described_in(root).value_or(Project()).fuzz;
}

fs::path choose_project_root(const Workspace& flags) {
  const auto described =
      support::folder_above_with(fs::current_path(), support::settings_file_name);
  if (described && settings_in(*described)) return *described;
  const std::optional<fs::path> current =
      support::find_program({"git"}) ? repository_of(".") : std::nullopt;
  if (!flags.settings.prebuilt.empty()) return current.value_or(fs::current_path());
  if (flags.project.names_programs()) {
    if (current) return *current;
    throw std::invalid_argument("--target and --build need a git repository; run them inside one");
  }
  // Outside any repository, the project that this program was built in is fuzzed.
  const auto own =
      support::folder_above_with(support::program_folder(), support::settings_file_name);
  if (current || !own)
    throw std::invalid_argument(fmt::format(
        "nothing says what to fuzz here. '{} fuzz init' finds a project's targets; or name them "
        "with --target, --build or --prebuilt",
        support::launcher()));
  return *own;
}

void make_absolute(FuzzSettings& settings, const fs::path& from) {
  for (std::string& folder : settings.seeds) {
    if (!fs::is_directory(from / folder))
      throw std::invalid_argument("the seeds " + folder + " are no folder");
    folder = from / folder;
  }
  for (std::string* path : {&settings.dict, &settings.prebuilt}) {
    if (!path->empty()) *path = from / *path;
  }
  if (!settings.dict.empty()) support::open_file(settings.dict);
}

}  // namespace

Workspace open_workspace(Workspace flags) {
  const fs::path root = flags.project.repository = choose_project_root(flags);
  FuzzSettings& own = flags.settings;
  flags.as_typed = as_flags(flags.project) +
                   (own.prebuilt.empty() ? "" : " --prebuilt " + support::shell_word(own.prebuilt));
  FuzzSettings file = settings_in(root).value_or(FuzzSettings());
  make_absolute(file, root);
  make_absolute(own, fs::current_path());
  if (own.prebuilt.empty() && !flags.project.names_programs()) {
    own.prebuilt = file.prebuilt;
    own.in_place = file.in_place;
  }
  if (own.dict.empty()) own.dict = file.dict;
  own.seeds.insert(own.seeds.end(), file.seeds.begin(), file.seeds.end());
  own.coverage_of = file.coverage_of;
  static_cast<Recipe&>(flags.project) = overlaid(file.recipe, flags.project);
  require_valid_values(flags.project);
  if (own.prebuilt.empty() && flags.project.targets.empty() == flags.project.build.empty())
    throw std::invalid_argument("name the targets in one way: by --target, --build or --prebuilt");
  return flags;
}

}  // namespace friends4::fuzz
