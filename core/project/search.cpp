#include "search.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <set>
#include <utility>

#include "build.hpp"
#include "cmake.hpp"
#include "core/support/terminal.hpp"
#include "pattern.hpp"

namespace friends4 {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

// The outermost above the first source that has one.
std::optional<fs::path> cmake_project_of(const Paths& sources, const fs::path& repository) {
  for (const fs::path& source : sources) {
    fs::path folder;
    for (const fs::path& step : source) {
      if (fs::exists(repository / folder / "CMakeLists.txt")) return folder;
      folder /= step;
    }
  }
  return std::nullopt;
}

class OptionSearch {
 public:
  OptionSearch(const Project& project, Paths sources, const std::string& switch_pattern,
               Environment environment)
      : project_(project),
        sources_(std::move(sources)),
        is_wanted_(switch_pattern),
        environment_(std::move(environment)),
        checkout_(project, ".") {}

  std::optional<Project> run() {
    constexpr std::size_t most_trials = 12;
    std::deque<Switches> waiting{{}};
    while (!waiting.empty() && tried_.size() < most_trials) {
      const Switches switches = waiting.front();
      waiting.pop_front();
      if (!tried_.insert(switches).second) continue;
      if (std::optional<Project> found = attempt(switches)) return found;
      for (const auto& [name, value] : worth_switching()) {
        Switches more = switches;
        if (more.emplace(name, value).second) waiting.push_back(more);
      }
    }
    return std::nullopt;
  }

  /// Why there was no result.
  [[nodiscard]] std::string account() const {
    if (!error_.empty()) return "CMake stops at this:\n" + error_;
    return fmt::format("CMake has no such executable, in any of the {} configurations tried.",
                       tried_.size());
  }

 private:
  using Switches = std::map<std::string, bool>;

  std::optional<Project> attempt(const Switches& switches) {
    Project trial = project_;
    for (const auto& [name, is_on] : switches)
      trial.cmake_arguments.push_back(fmt::format("-D{}={}", name, is_on ? "ON" : "OFF"));
    support::note(trial.cmake_arguments.empty()
                      ? "Configuring"
                      : fmt::format("Configuring with {}", fmt::join(trial.cmake_arguments, " ")));
    support::Command configure = configure_command(trial, checkout_.folder());
    configure.environment.insert(environment_.begin(), environment_.end());
    // The cache stays, since its checks take long. What was switched before gets its default back.
    for (const auto& [name, is_on] : std::exchange(last_, switches))
      configure.arguments.insert(configure.arguments.begin() + 1, "-U" + name);
    if (const support::Exit exit = support::run(configure); !exit.succeeded()) {
      if (error_.empty()) error_ = describe_failed_build(exit, checkout_.missing_submodules());
      return std::nullopt;
    }
    const std::vector<std::string> named = std::exchange(trial.targets, {});
    for (const CMakeExecutable& each : executables_in(checkout_.folder())) {
      if (named.empty() ? std::ranges::find_first_of(each.sources, sources_) != each.sources.end()
                        : std::ranges::count(named, each.name) > 0)
        trial.targets.push_back(each.name);
    }
    const bool has_all = !trial.targets.empty() && trial.targets.size() >= named.size();
    return has_all ? std::optional(trial) : std::nullopt;
  }

  // What is wanted is switched on. Tests may hold it. They and the docs may need what is not here.
  [[nodiscard]] std::vector<std::pair<std::string, bool>> worth_switching() const {
    const Pattern of_a_library(
        "^(BENCHMARK_(ENABLE|USE|BUILD_32|DOWNLOAD|INSTALL|FORCE)|CMAKE_|gtest|INSTALL_)");
    const Pattern of_tests("(TEST|[Tt]est)(S|s|ING|ing)?$");
    const Pattern of_docs("(DOCS?|DOCUMENTATION)$");
    std::vector<std::pair<std::string, bool>> options;
    for (const auto& [name, is_on] : options_in(checkout_.folder())) {
      const auto sets_it = [prefix = "-D" + name](const std::string& argument) {
        return argument.substr(0, argument.find_first_of(":=")) == prefix;
      };
      if (of_a_library.selects({name}) || std::ranges::any_of(project_.cmake_arguments, sets_it))
        continue;
      if (is_wanted_.selects({name})
              ? !is_on
              : of_tests.selects({name}) || (is_on && of_docs.selects({name})))
        options.emplace_back(name, !is_on);
    }
    // The plainest name is mostly the main switch.
    std::ranges::stable_sort(options, {}, [&](const auto& each) {
      return std::pair(!is_wanted_.selects({each.first}), each.first.size());
    });
    return options;
  }

  const Project& project_;
  Paths sources_;
  Pattern is_wanted_;
  Environment environment_;
  Checkout checkout_;
  std::set<Switches> tried_;
  Switches last_;
  std::string error_;
};

}  // namespace

TargetSearch find_targets(Project project, const Paths& sources, const std::string& switch_pattern,
                          const Environment& environment) {
  const std::optional<fs::path> folder = cmake_project_of(sources, project.repository);
  if (!folder && project.targets.empty()) return {{}, "No CMakeLists.txt is above them."};
  if (project.source.empty()) project.source = folder.value_or("");
  OptionSearch search(project, sources, switch_pattern, environment);
  TargetSearch result{search.run()};
  result.why_not =
      search.account() + "\n--cmake-arg, --source, --preset and --keep help the search.";
  return result;
}

}  // namespace friends4
