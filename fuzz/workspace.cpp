#include "workspace.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/support/installation.hpp"
#include "core/support/table.hpp"
#include "core/support/terminal.hpp"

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

Workspace::Workspace(const WorkspaceOptions& options)
    : root_(support::checkout("fuzzing the library")),
      state_(options.state.empty() ? root_ / ".fuzz" : fs::absolute(options.state)),
      prebuilt_(options.prebuilt) {}

std::vector<std::string> Workspace::target_names() const {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(root_ / "fuzz/corpus")) {
    if (entry.is_directory()) names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

std::vector<Target> Workspace::targets(std::vector<std::string> names,
                                       const std::string& preset) const {
  const std::vector<std::string> all = target_names();
  if (names.empty()) names = all;
  for (const std::string& name : names) {
    if (std::ranges::count(all, name) == 0) {
      throw std::invalid_argument(fmt::format("no fuzz target is called '{}'; the targets are {}",
                                              name, support::list_in_words(all)));
    }
  }
  const fs::path folder = prebuilt_.empty() ? build(preset, names) : fs::absolute(prebuilt_);
  std::vector<Target> targets;
  for (const std::string& name : all) {
    if (std::ranges::count(names, name) == 0) continue;
    targets.push_back(
        {name, folder / ("fuzz-" + name), root_ / "fuzz/corpus" / name, state_ / "corpus" / name});
    fs::create_directories(targets.back().corpus);
  }
  return targets;
}

fs::path Workspace::build(const std::string& preset, const std::vector<std::string>& names) const {
  support::require_program({"clang++"}, "clang libclang-rt-dev llvm");
  const fs::path folder = root_ / "build" / preset;
  if (!fs::exists(folder / "build.ninja")) {
    support::note(fmt::format("Building the targets in {}; the first time takes a minute or two.",
                              folder.string()));
  }
  support::output_of({.arguments = {"cmake", "--preset", preset}, .directory = root_});
  support::Command command{{"cmake", "--build", folder, "--target"}};
  for (const std::string& name : names) command.arguments.push_back("fuzz-" + name);
  support::output_of(command);
  return folder / "bin";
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
