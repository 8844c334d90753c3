#include "workspace.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/support/installation.hpp"
#include "core/support/process/building.hpp"
#include "core/support/table.hpp"
#include "core/support/terminal.hpp"
#include "props/checkout.hpp"

namespace friends4::fuzz {

namespace fs = std::filesystem;

// With thousands of edges, libFuzzer's entropic schedule took three quarters of the time.
support::Command Target::command(const std::vector<std::string>& arguments) const {
  support::Command command{
      .arguments = {program, "-timeout=10", "-rss_limit_mb=2048", "-entropic=0"},
      .environment = {{"UBSAN_OPTIONS", "print_stacktrace=1"}}};
  const fs::path dictionary = fs::path(seeds).replace_extension(".dict");
  if (fs::exists(dictionary)) command.arguments.push_back("-dict=" + dictionary.string());
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  return command;
}

// libFuzzer counts whole seconds, and runs on into the next one.
support::Command Target::fuzzing(double seconds, std::size_t longest) const {
  support::Command fuzzer =
      command({fmt::format("-max_total_time={}", std::max(std::lround(seconds) - 1, 1L)),
               fmt::format("-max_len={}", longest), "-print_final_stats=1", "-print_funcs=0",
               corpus, seeds});
  fuzzer.environment["ASAN_OPTIONS"] = "malloc_context_size=0";  // The replay has the stacks.
  return fuzzer;
}

fs::path Workspace::folder(const std::string& name) const {
  fs::path path =
      (state.empty() ? props::checkout("fuzzing") / ".fuzz" : fs::absolute(state)) / name;
  fs::create_directories(path);
  return path;
}

std::vector<Target> Workspace::targets(std::vector<std::string> names,
                                       const std::string& preset) const {
  const fs::path seeds = props::checkout("fuzzing the library") / "fuzz/corpus";
  std::set<std::string> all;
  for (const auto& entry : fs::directory_iterator(seeds)) {
    if (entry.is_directory()) all.insert(entry.path().filename());
  }
  const std::set chosen = names.empty() ? all : std::set(names.begin(), names.end());
  names.clear();
  for (const std::string& name : chosen) {
    if (!all.contains(name))
      throw std::invalid_argument(fmt::format("no fuzz target is called '{}'; the targets are {}",
                                              name,
                                              support::list_in_words({all.begin(), all.end()})));
    names.push_back("fuzz-" + name);
  }
  const fs::path programs =
      prebuilt.empty() ? build(preset, names) / "bin" : fs::absolute(prebuilt);
  std::vector<Target> targets;
  targets.reserve(chosen.size());
  for (const std::string& name : chosen)
    targets.push_back({name, programs / ("fuzz-" + name), seeds / name, folder("corpus/" + name)});
  return targets;
}

fs::path build(const std::string& preset, const std::vector<std::string>& targets) {
  support::require_program({"clang++"}, "clang libclang-rt-dev llvm");
  const fs::path root = props::checkout("building the library for a search");
  fs::path folder = root / "build" / preset;
  if (!fs::exists(folder / "build.ninja")) {
    support::note("Building in " + folder.string());
    support::output_of({.arguments = {"cmake", "--preset", preset}, .directory = root});
  }
  support::Command command{{"cmake", "--build", folder, "--target"}};
  command.arguments.insert(command.arguments.end(), targets.begin(), targets.end());
  const support::Exit exit = support::run_build(command, "building with clang");
  if (!exit.succeeded())
    throw std::runtime_error(
        fmt::format("the build {}:\n{}{}", exit.describe(), exit.out, exit.err));
  return folder;
}

std::vector<fs::path> files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (entry.is_regular_file()) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace friends4::fuzz
