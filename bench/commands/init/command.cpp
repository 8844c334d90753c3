#include <fmt/format.h>

#include "bench/report/figures.hpp"
#include "core/project/git.hpp"
#include "core/support/installation.hpp"
#include "core/support/json_file.hpp"
#include "core/support/terminal.hpp"
#include "init.hpp"

namespace friends4::bench {
namespace {

// One that does not build or list must not keep the others out.
Side open_those_that_work(Project& project) {
  try {
    return open_revision(project, ".");
  } catch (const std::runtime_error&) {
    if (project.targets.size() < 2) throw;
  }
  std::erase_if(project.targets, [&](const std::string& target) {
    Project alone = project;
    alone.targets = {target};
    try {
      return open_revision(alone, ".").names.empty();
    } catch (const std::runtime_error& error) {
      support::note(fmt::format("{} is left out: {}", target, error.what()));
      return true;
    }
  });
  if (project.targets.empty()) throw std::runtime_error("no program works, so nothing was written");
  return open_revision(project, ".");
}

std::string file_for(const Recipe& recipe) {
  support::Json json{{"format_version", support::format_version}};
  for (const RecipeKey& each : recipe_keys()) {
    if (each.text != nullptr) {
      if (!(recipe.*each.text).empty()) json[each.key] = recipe.*each.text;
    } else if (const Recipe::List& list = recipe.*each.list; !list.empty()) {
      json[each.key] =
          each.takes_one && list.size() == 1 ? support::Json(list[0]) : support::Json(list);
    }
  }
  return json.dump(2) + '\n';
}

}  // namespace

int init_command(const InvestigationOptions& options) {
  const std::optional<std::filesystem::path> repository = repository_of(".");
  if (!repository) throw std::invalid_argument("init needs a git repository; run it inside one");
  const std::filesystem::path file = *repository / support::settings_file_name;
  const auto require_no_file = [&] {
    if (std::filesystem::exists(std::filesystem::symlink_status(file)))
      throw std::invalid_argument(file.string() +
                                  " is there already; edit it, or move it away first");
  };
  require_no_file();
  Project project = options.project;
  project.repository = *repository;
  project.timeout = options.settings.timeout;
  require_valid(project);
  const bool searches = !project.names_programs();
  if (project.build.empty() && project.executables.empty()) project = with_programs_found(project);
  project = open_project(project);

  const auto began = support::Clock::now();
  const Side side = searches ? open_those_that_work(project) : open_revision(project, ".");
  const double building = support::Seconds(support::Clock::now() - began).count();
  require_no_file();
  support::write_file(file, file_for(project));

  std::vector<std::size_t> counts(side.files.size());
  for (const auto& [name, listed] : side.listed) ++counts[listed.file];
  for (std::size_t index = 0; const std::string& name : program_names(project))
    support::print_line(fmt::format("{} has {}.", name, counted(counts[index++], "benchmark")));
  for (const std::string& warning : side.warnings) support::print_line(warning);
  support::print_line(fmt::format("Wrote {}.", std::filesystem::proximate(file).string()));
  support::print_line(
      fmt::format("A comparison measures for {}. The build took {:.0f} s. "
                  "--filter and --seconds shorten it. Next:",
                  budget_text(budget_for(side.names, {})), building));
  support::print_line(fmt::format("  {} bench compare HEAD^ HEAD", support::launcher()));
  return support::exit_ok;
}

}  // namespace friends4::bench
