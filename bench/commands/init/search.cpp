#include <fmt/ranges.h>

#include <algorithm>
#include <deque>

#include "bench/report/figures.hpp"
#include "core/project/build.hpp"
#include "core/project/cmake.hpp"
#include "core/project/git.hpp"
#include "core/project/pattern.hpp"
#include "core/support/files.hpp"
#include "core/support/mapped.hpp"
#include "core/support/terminal.hpp"
#include "init.hpp"

namespace friends4::bench {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

struct OtherBuild {
  const char* name;
  std::vector<const char*> files;
  const char* lines;
};

std::string lines_to_fill_in(const fs::path& repository) {
  const OtherBuild builds[]{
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
  for (const OtherBuild& each : builds) {
    const auto is_there = [&](const char* file) { return fs::exists(repository / file); };
    if (std::ranges::any_of(each.files, is_there))
      text +=
          fmt::format("\nFor {}, fill this in as friends4.json:\n  {{{}}}", each.name, each.lines);
  }
  return text.empty() ? "\nFill this in as friends4.json:\n"
                        R"(  {"build": "COMMAND", "executable": "PATH"})"
                      : text;
}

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

/// Configures a copy of the working tree with ever more options switched, the fewest first.
class OptionSearch {
 public:
  OptionSearch(const Project& project, Paths sources)
      : project_(project), sources_(std::move(sources)), checkout_(project, ".") {}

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
    if (!project_.targets.empty())
      return fmt::format("CMake has no executable for each --target, in {}.",
                         counted(tried_.size(), "configuration"));
    return fmt::format("None of these is a source of an executable of CMake's, in {}.",
                       counted(tried_.size(), "configuration"));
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

  // Benchmarks are switched on. Tests may hold them, or may need what is not here.
  [[nodiscard]] std::vector<std::pair<std::string, bool>> worth_switching() const {
    const Pattern of_a_library(
        "^(BENCHMARK_(ENABLE|USE|BUILD_32|DOWNLOAD|INSTALL|FORCE)|CMAKE_|gtest|INSTALL_)");
    const Pattern of_benchmarks("BENCH|[Bb]ench|PERF");
    const Pattern of_tests("(TEST|[Tt]est)(S|s|ING|ing)?$");
    std::vector<std::pair<std::string, bool>> options;
    for (const auto& [name, is_on] : options_in(checkout_.folder())) {
      const auto sets_it = [prefix = "-D" + name](const std::string& argument) {
        return argument.substr(0, argument.find_first_of(":=")) == prefix;
      };
      if (of_a_library.selects({name}) || std::ranges::any_of(project_.cmake_arguments, sets_it))
        continue;
      if (of_benchmarks.selects({name}) ? !is_on : of_tests.selects({name}))
        options.emplace_back(name, !is_on);
    }
    // The plainest name is mostly the main switch.
    std::ranges::stable_sort(options, {}, [&](const auto& each) {
      return std::pair(!of_benchmarks.selects({each.first}), each.first.size());
    });
    return options;
  }

  const Project& project_;
  Paths sources_;
  Checkout checkout_;
  std::set<Switches> tried_;
  Switches last_;
  std::string error_;
};

}  // namespace

Project with_programs_found(Project project) {
  const fs::path repository = project.repository;
  const Paths sources = sources_with_benchmarks(repository);
  if (sources.empty())
    throw std::runtime_error("no source in " + repository.string() + " uses Google Benchmark." +
                             lines_to_fill_in(repository));
  const auto names = mapped(sources, [](const fs::path& each) { return each.string(); });
  support::print_line(fmt::format("Google Benchmark is used in {}.", briefly(names, "file")));

  std::string account = "No CMakeLists.txt is above them.";
  if (const std::optional<fs::path> folder = cmake_project_of(sources, repository)) {
    if (project.source.empty()) project.source = *folder;
    OptionSearch search(project, sources);
    if (std::optional<Project> found = search.run()) return *found;
    account = search.account() + "\n--cmake-arg, --source, --preset and --keep help the search.";
  }
  throw std::runtime_error("cannot tell how to build them, so nothing was written. " + account +
                           lines_to_fill_in(repository));
}

}  // namespace friends4::bench
