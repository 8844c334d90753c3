#include "workspace.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/support/installation.hpp"
#include "core/support/report/table.hpp"
#include "core/support/terminal.hpp"
#include "props/checkout.hpp"

namespace friends4::fuzz {

namespace fs = std::filesystem;

namespace {

std::vector<std::string> select_targets(const fs::path& sources,
                                        const std::vector<std::string>& names) {
  std::vector<std::string> all;
  for (const fs::path& file : files_in(sources)) {
    if (file.extension() == ".cpp") all.push_back(file.stem());
  }
  for (const std::string& name : names) {
    if (std::ranges::count(all, name) == 0)
      throw std::invalid_argument(fmt::format("no fuzz target is called '{}'; the targets are {}",
                                              name, support::list_in_words(all)));
  }
  std::erase_if(all, [&](const std::string& name) {
    return !names.empty() && std::ranges::count(names, name) == 0;
  });
  std::stable_partition(all.begin(), all.end(),
                        [](const std::string& name) { return name == "solve"; });
  return all;
}

}  // namespace

fs::path Workspace::folder(const std::string& name) const {
  const fs::path usual = props::find_checkout().value_or(fs::current_path()) / ".fuzz";
  fs::path path = (state.empty() ? usual : fs::absolute(state)) / name;
  fs::create_directories(path);
  return path;
}

std::vector<Fuzzer> Workspace::fuzzers(const std::vector<std::string>& names,
                                       const std::string& preset) const {
  const fs::path root = props::checkout("fuzzing the library") / "fuzz";
  const std::vector<std::string> chosen = select_targets(root / "targets", names);
  // No program can have both ThreadSanitizer and AddressSanitizer.
  const auto preset_of = [&](const std::string& name) -> std::string {
    if (!preset.empty()) return preset;
    return name.starts_with("threads") ? "threads" : "fuzz";
  };
  std::map<std::string, std::vector<std::string>> wanted;
  for (const std::string& name : chosen) wanted[preset_of(name)].push_back("fuzz-" + name);
  std::map<std::string, fs::path> folders;
  for (const auto& [each, targets] : wanted)
    folders[each] = prebuilt.empty() ? build(each, targets) / "bin" : fs::absolute(prebuilt);

  std::vector<Fuzzer> all;
  for (const std::string& name : chosen) {
    const fs::path program = folders[preset_of(name)] / ("fuzz-" + name);
    if (names.empty() && !fs::exists(program)) continue;
    Fuzzer fuzzer{name, {flags}, root / "corpus" / name, folder("corpus/" + name)};
    fuzzer.start.arguments.insert(fuzzer.start.arguments.begin(), program);
    fuzzer.probe();
    all.push_back(std::move(fuzzer));
  }
  if (all.empty()) throw std::invalid_argument(prebuilt + " has no program called fuzz-TARGET");
  return all;
}

fs::path build(const std::string& preset, const std::vector<std::string>& targets) {
  support::require_program({"clang++"}, "clang libclang-rt-dev llvm");
  const fs::path root = props::checkout("building the library for a search");
  fs::path folder = root / "build" / preset;
  if (!fs::exists(folder / "build.ninja") || fs::last_write_time(folder / "build.ninja") <
                                                 fs::last_write_time(root / "CMakePresets.json")) {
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

}  // namespace friends4::fuzz
