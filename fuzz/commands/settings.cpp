#include <fmt/format.h>

#include "commands.hpp"
#include "core/project/checkout.hpp"
#include "core/project/git.hpp"
#include "core/support/files.hpp"
#include "core/support/installation.hpp"
#include "core/support/quoting.hpp"

namespace friends4::fuzz {
namespace {

std::optional<FuzzSettings> read_fuzz_settings(const fs::path& root) {
  return read_project_file(root).value_or(Project()).fuzz;
}

// Returns the root of the project to fuzz. The first of these that applies decides: a friends4.json
// with the key "fuzz", here or above in this repository; flags that name the targets; our checkout.
fs::path choose_project_root(const Workspace& flags) {
  const auto settings_folder =
      support::folder_above_with(fs::current_path(), support::settings_file_name);
  const std::optional<fs::path> repository =
      support::find_program({"git"}) ? repository_of(".") : std::nullopt;
  if (settings_folder && resolves_inside(*settings_folder, repository.value_or("/")) &&
      read_fuzz_settings(*settings_folder))
    return *settings_folder;
  if (!flags.settings.prebuilt.empty()) return repository.value_or(fs::current_path());
  if (flags.project.names_programs()) {
    if (repository) return *repository;
    throw std::invalid_argument("--target and --build need a git repository; run them inside one");
  }
  // We fall back on friends4's checkout only outside any repository. In one, the user means that.
  const auto our_checkout =
      support::folder_above_with(support::program_folder(), support::settings_file_name);
  if (repository || !our_checkout)
    throw std::invalid_argument(fmt::format(
        "nothing says what to fuzz here. '{} fuzz init' finds a project's targets; or name them "
        "with --target, --build or --prebuilt",
        support::launcher()));
  return *our_checkout;
}

void resolve_and_check_paths(FuzzSettings& settings, const fs::path& from) {
  for (std::string& folder : settings.seeds) {
    if (!fs::is_directory(from / folder))
      throw std::invalid_argument("the seeds " + folder + " are no folder");
    folder = from / folder;
  }
  for (std::string* path : {&settings.dict, &settings.prebuilt}) {
    if (!path->empty()) *path = from / *path;
  }
  if (!settings.dict.empty()) support::open_file(settings.dict);  // Throws if it is unreadable.
}

}  // namespace

Workspace open_workspace(Workspace workspace) {
  Project& project = workspace.project;
  FuzzSettings& settings = workspace.settings;
  project.repository = choose_project_root(workspace);
  workspace.target_flags = as_flags(project);
  if (!settings.prebuilt.empty())
    workspace.target_flags += " --prebuilt " + support::shell_word(settings.prebuilt);

  FuzzSettings from_file = read_fuzz_settings(project.repository).value_or(FuzzSettings());
  resolve_and_check_paths(from_file, project.repository);
  resolve_and_check_paths(settings, fs::current_path());
  if (settings.prebuilt.empty() && !project.names_programs()) {  // No flag has named the targets.
    settings.prebuilt = from_file.prebuilt;
    settings.in_place = from_file.in_place;
  }
  if (settings.dict.empty()) settings.dict = from_file.dict;
  settings.seeds.insert(settings.seeds.end(), from_file.seeds.begin(), from_file.seeds.end());
  settings.coverage_of = from_file.coverage_of;
  static_cast<Recipe&>(project) = overlaid(from_file.recipe, project);  // The flags win.
  require_valid_values(project);
  const bool has_one_way_to_build = project.targets.empty() != project.build.empty();
  if (settings.prebuilt.empty() && !has_one_way_to_build)
    throw std::invalid_argument("name the targets in one way: by --target, --build or --prebuilt");
  return workspace;
}

}  // namespace friends4::fuzz
