#include "bench/report/figures.hpp"
#include "core/project/git.hpp"
#include "core/project/search.hpp"
#include "core/support/installation.hpp"
#include "core/support/json_file.hpp"
#include "core/support/mapped.hpp"
#include "core/support/terminal.hpp"
#include "init.hpp"

namespace friends4::bench {
namespace {

// Builds the working tree. If that fails, it tries each target alone, and keeps those that work.
Side open_working_targets(Project& project) {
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

struct BuildSystem {
  const char* name;
  std::vector<const char*> files;  // Any of these shows that a project uses it.
  const char* keys;                // The body of its friends4.json.
};

// Returns a template of friends4.json for each build system that the repository seems to use.
std::string settings_templates(const std::filesystem::path& repository) {
  const BuildSystem builds[]{
      {"CMake", {"CMakeLists.txt"}, R"("target": "NAME", "cmake_args": ["-DOPTION=ON"])"},
      {"Meson",
       {"meson.build"},
       R"("build": "meson setup build --buildtype=release && ninja -C build NAME", "executable": "build/NAME")"},
      {"Bazel",
       {"MODULE.bazel", "WORKSPACE", "WORKSPACE.bazel"},
       R"("build": "bazel --batch build -c opt //PACKAGE:NAME", "executable": "bazel-bin/PACKAGE/NAME")"},
      {"Make",
       {"Makefile", "makefile", "GNUmakefile"},
       R"("build": "make -j4 NAME", "executable": "NAME")"}};
  std::string text;
  const auto is_there = [&](const char* file) { return exists(repository / file); };
  for (const BuildSystem& each : builds) {
    if (std::ranges::any_of(each.files, is_there))
      text +=
          fmt::format("\nFor {}, fill this in as friends4.json:\n  {{{}}}", each.name, each.keys);
  }
  return text.empty() ? "\nFill this in as friends4.json:\n"
                        R"(  {"build": "COMMAND", "executable": "PATH"})"
                      : text;
}

// Finds the targets that use Google Benchmark. If it cannot, its error has a template to fill in.
Project with_programs_found(const Project& project) {
  const std::vector<std::filesystem::path> sources = sources_with_benchmarks(project.repository);
  if (sources.empty() && project.targets.empty())
    throw std::runtime_error("no source in " + project.repository.string() +
                             " uses Google Benchmark." + settings_templates(project.repository));
  const auto names = mapped(sources, [](const auto& each) { return each.string(); });
  if (!names.empty())
    support::print_line(fmt::format("Google Benchmark is used in {}.", short_list(names, "file")));
  const TargetSearch search = find_targets(project, sources, "BENCH|[Bb]ench|PERF");
  if (search.found) return *search.found;
  throw std::runtime_error("cannot tell how to build them, so nothing was written. " +
                           search.why_not + settings_templates(project.repository));
}

}  // namespace

int init_command(const InvestigationOptions& options) {
  const std::optional<std::filesystem::path> repository = repository_of(".");
  if (!repository) throw std::invalid_argument("init needs a git repository; run it inside one");
  const std::filesystem::path file = *repository / support::settings_file_name;
  const auto refuse_to_overwrite = [&] {
    const std::optional<Project> existing = read_project_file(*repository);
    const bool is_only_for_fuzz = existing && existing->fuzz && !existing->names_programs();
    if (existing && !is_only_for_fuzz)
      throw std::invalid_argument(file.string() +
                                  " is there already; edit it, or move it away first");
  };
  refuse_to_overwrite();
  Project project = options.project;
  project.repository = *repository;
  project.timeout = options.settings.timeout;
  require_valid(project);
  const bool guesses_targets = !project.names_programs();
  if (project.build.empty() && project.executables.empty()) project = with_programs_found(project);
  project = open_project(project);

  const auto began = support::Clock::now();
  const Side side = guesses_targets ? open_working_targets(project) : open_revision(project, ".");
  const double build_seconds = support::seconds_since(began);
  refuse_to_overwrite();  // The file may have appeared during the build.
  add_to_project_file(*repository, keys_of(project));

  std::vector<std::size_t> counts(side.files.size());
  for (const auto& [name, listed] : side.listed) ++counts[listed.file];
  for (std::size_t index = 0; const std::string& name : program_names(project))
    support::print_line(fmt::format("{} has {}.", name, counted(counts[index++], "benchmark")));
  for (const std::string& warning : side.warnings) support::print_line(warning);
  support::print_line(fmt::format("Wrote {}.", std::filesystem::proximate(file).string()));
  support::print_line(
      fmt::format("A comparison measures for {}. The build took {:.0f} s. "
                  "--filter and --seconds shorten it. Next:",
                  budget_text(budget_for(side.names, {})), build_seconds));
  support::print_line(fmt::format("  {} bench compare HEAD^ HEAD", support::launcher()));
  return support::exit_ok;
}

}  // namespace friends4::bench
