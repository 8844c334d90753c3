#include "search.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "build.hpp"
#include "cmake.hpp"
#include "core/support/mapped.hpp"
#include "core/support/terminal.hpp"
#include "pattern.hpp"

namespace friends4 {
namespace {

using Paths = std::vector<fs::path>;
using Switches = std::map<std::string, bool>;  // CMake options, each ON or OFF.

// Returns the folder of the outermost CMakeLists.txt above a source, trying each source in turn.
std::optional<fs::path> cmake_project_of(const Paths& sources, const fs::path& repository) {
  for (const fs::path& source : sources) {
    const fs::path folder = top_cmake_folder(repository, source.parent_path());
    if (fs::exists(repository / folder / "CMakeLists.txt")) return folder;
  }
  return std::nullopt;
}

// Returns `named` if CMake has them all, or else nothing. If `named` is empty, returns the
// executables that are built from any of `sources`.
Recipe::List matching_targets(const Recipe::List& named, const Paths& sources,
                              const fs::path& folder) {
  Recipe::List targets;
  for (const CMakeExecutable& each : read_cmake_configuration(folder).executables) {
    const bool uses_source =
        std::ranges::find_first_of(each.sources, sources) != each.sources.end();
    if (named.empty() ? uses_source : std::ranges::count(named, each.name) > 0)
      targets.push_back(each.name);
  }
  return targets.size() >= named.size() ? targets : Recipe::List();
}

// Returns the CMake options that may make the target appear, with new values, the likeliest first.
// `wanted` options go on. Docs go off, as they may need a missing package. Tests are flipped, as
// they may need one too, or may contain the target.
std::vector<std::pair<std::string, bool>> switches_to_try(const Switches& options,
                                                          const Pattern& wanted) {
  const Pattern is_library_option(  // Those of CMake, gtest and Google Benchmark are left alone.
      "^(BENCHMARK_(ENABLE|USE|BUILD_32|DOWNLOAD|INSTALL|FORCE)|CMAKE_|gtest|INSTALL_)");
  const Pattern for_tests("(TEST|[Tt]est)(S|s|ING|ing)?$");
  const Pattern for_docs("(DOCS?|DOCUMENTATION)$");
  std::vector<std::pair<std::string, bool>> switches;
  for (const auto& [name, is_on] : options) {
    const bool may_be_in_the_way = for_tests.selects({name}) || (is_on && for_docs.selects({name}));
    const bool may_help = wanted.selects({name}) ? !is_on : may_be_in_the_way;
    if (may_help && !is_library_option.selects({name})) switches.emplace_back(name, !is_on);
  }
  // Wanted options come first, and among them the shortest name, which is usually the main switch.
  std::ranges::stable_sort(switches, {}, [&](const auto& each) {
    return std::pair(!wanted.selects({each.first}), each.first.size());
  });
  return switches;
}

}  // namespace

TargetSearch find_targets(Project project, const Paths& sources, const std::string& switch_pattern,
                          const Environment& environment) {
  const std::optional<fs::path> folder = cmake_project_of(sources, project.repository);
  if (!folder && project.targets.empty()) return {{}, "No CMakeLists.txt is above them."};
  if (project.source.empty()) project.source = folder.value_or("");
  const Checkout checkout(project, ".");

  constexpr std::size_t most_trials = 12;
  std::vector<Switches> trials(1);  // The search is breadth first, and starts with no switches.
  Switches switches;
  std::string why_not;
  for (std::size_t index = 0; index < trials.size(); ++index) {
    const Switches previous = std::exchange(switches, trials[index]);
    Project trial = project;
    for (const auto& [name, is_on] : switches)
      trial.cmake_arguments.push_back(fmt::format("-D{}={}", name, is_on ? "ON" : "OFF"));
    support::note(trial.cmake_arguments.empty()
                      ? "Configuring"
                      : fmt::format("Configuring with {}", fmt::join(trial.cmake_arguments, " ")));
    support::Command configure = configure_command(trial, checkout.folder());
    configure.environment.insert(environment.begin(), environment.end());
    // CMake's cache is reused, since its checks are slow. So unset the previous trial's switches.
    for (const auto& [name, is_on] : previous)
      configure.arguments.insert(configure.arguments.begin() + 1, "-U" + name);
    if (const support::Exit exit = support::run(configure); exit.succeeded()) {
      trial.targets = matching_targets(project.targets, sources, checkout.folder());
      if (!trial.targets.empty()) return {trial};
    } else if (why_not.empty()) {
      why_not =
          "CMake stops at this:\n" + describe_failed_build(exit, checkout.missing_submodules());
    }

    // Queue further trials, each with one more switch. This trial may have revealed new options.
    Switches untouched = boolean_options_in(checkout.folder());
    for (const std::string& name : names_of_defined_variables(trial)) untouched.erase(name);
    for (const auto& one_more : switches_to_try(untouched, Pattern(switch_pattern))) {
      Switches next = switches;
      next.insert(one_more);
      if (trials.size() < most_trials) find_or_add(trials, next);
    }
  }
  if (why_not.empty())
    why_not = fmt::format("CMake has no such executable, in any of the {} configurations tried.",
                          trials.size());
  return {{}, why_not + "\n--cmake-arg, --source, --preset and --keep help the search."};
}

}  // namespace friends4
