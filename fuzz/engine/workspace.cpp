#include "workspace.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/support/files.hpp"
#include "core/support/installation.hpp"
#include "core/support/report/table.hpp"
#include "core/support/terminal.hpp"
#include "props/checkout.hpp"

namespace friends4::fuzz {

namespace fs = std::filesystem;

namespace {

fs::path fuzz_folder() { return props::checkout("fuzzing the library") / "fuzz"; }

// Also when the build folder comes from a cache, and from another CPU.
void configure_if_stale(const fs::path& root, const std::string& preset) {
  const fs::path folder = root / "build" / preset;
  const std::string option = props::builds_option(preset);
  const fs::path stamp = folder / "configured-with";
  if (fs::exists(stamp) && support::read_file(stamp) == option &&
      fs::last_write_time(stamp) >= fs::last_write_time(root / "CMakePresets.json"))
    return;
  support::note("Building in " + folder.string());
  support::output_of({.arguments = {"cmake", "--preset", preset, option}, .directory = root});
  support::write_file(stamp, option);
}

}  // namespace

std::vector<std::string> Workspace::targets(const std::vector<std::string>& names) {
  std::vector<std::string> all;
  for (const fs::path& file : files_in(fuzz_folder() / "targets")) {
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

std::vector<std::string> Workspace::available_targets() const {
  std::vector<std::string> names = targets();
  std::erase_if(names, [&](const std::string& name) {
    return !prebuilt.empty() && !fs::exists(fs::path(prebuilt) / ("fuzz-" + name));
  });
  if (names.empty()) throw std::invalid_argument(prebuilt + " has no program called fuzz-TARGET");
  return names;
}

void Workspace::require(const std::vector<std::string>& names) const {
  const std::vector<std::string> there = available_targets();
  std::vector<std::string> missing;
  for (const std::string& name : names) {
    if (std::ranges::count(there, name) == 0) missing.push_back("fuzz-" + name);
  }
  if (!missing.empty())
    throw std::invalid_argument(fmt::format("{} lacks {}. To run only what it has, name those: {}",
                                            prebuilt, support::list_in_words(missing),
                                            fmt::join(there, " ")));
}

fs::path Workspace::folder(const std::string& name) const {
  const fs::path usual = props::find_checkout().value_or(fs::current_path()) / ".fuzz";
  fs::path path = (state.empty() ? usual : fs::absolute(state)) / name;
  fs::create_directories(path);
  return path;
}

std::vector<Fuzzer> Workspace::fuzzers(const std::vector<std::string>& names,
                                       const std::string& preset) const {
  require(names);
  // No program can have both ThreadSanitizer and AddressSanitizer.
  const auto preset_of = [&](const std::string& name) -> std::string {
    if (!preset.empty()) return preset;
    return name.starts_with("threads") ? "threads" : "fuzz";
  };
  std::map<std::string, std::vector<std::string>> wanted;
  for (const std::string& name : names) wanted[preset_of(name)].push_back("fuzz-" + name);
  std::map<std::string, fs::path> folders;
  for (const auto& [each, programs] : wanted)
    folders[each] =
        prebuilt.empty() ? build(each, programs, builds_quietly) / "bin" : fs::absolute(prebuilt);

  std::vector<Fuzzer> all;
  for (const std::string& name : names) {
    const fs::path program = folders[preset_of(name)] / ("fuzz-" + name);
    Fuzzer fuzzer{name, {flags}, fuzz_folder() / "corpus" / name, folder("corpus/" + name)};
    fuzzer.start.arguments.insert(fuzzer.start.arguments.begin(), program);
    fuzzer.probe();
    all.push_back(std::move(fuzzer));
  }
  return all;
}

fs::path build(const std::string& preset, const std::vector<std::string>& targets, bool quietly) {
  support::require_program({"clang++"}, "clang libclang-rt-dev llvm");
  const fs::path root = props::checkout("building the library for a search");
  fs::path folder = root / "build" / preset;
  configure_if_stale(root, preset);
  support::Command command{{"cmake", "--build", folder, "--target"}};
  command.arguments.insert(command.arguments.end(), targets.begin(), targets.end());
  const support::Exit exit =
      quietly ? support::run(command) : support::run_build(command, "building with clang");
  if (!exit.succeeded())
    throw std::runtime_error(
        fmt::format("the build {}:\n{}{}", exit.describe(), exit.out, exit.err));
  return folder;
}

}  // namespace friends4::fuzz
