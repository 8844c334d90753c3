#include <fmt/ranges.h>

#include <set>

#include "commands.hpp"
#include "core/project/git.hpp"
#include "core/project/pattern.hpp"
#include "core/project/search.hpp"
#include "core/support/installation.hpp"
#include "core/support/json_file.hpp"
#include "core/support/mapped.hpp"
#include "core/support/quoting.hpp"
#include "core/support/report/table.hpp"
#include "core/support/terminal.hpp"
#include "fuzz/engine/oss_fuzz.hpp"

namespace friends4::fuzz {
namespace {

// Returns a shell command that builds the harnesses without a build system. It links each with all
// sources at the root or under src/ or lib/, except those that have a `main` or are harnesses.
std::string plain_build_command(const fs::path& repository, const Files& harnesses) {
  Strings git_grep{"grep", "-LzE", "(^|[ *])(main|LLVMFuzzerTestOneInput) *[(]", "--"};
  for (const char* folder : {"", "src/**/", "lib/**/"}) {
    for (const char* ending : {"c", "cc", "cpp", "cxx"})
      git_grep.push_back(fmt::format(":(glob){}*.{}", folder, ending));
  }
  const auto compile = [](const fs::path& source, const std::string& object) {
    return fmt::format("{} -I. -Isrc -Iinclude -c {} -o $WORK/{}",
                       source.extension() == ".c" ? "$CC $CFLAGS" : "$CXX $CXXFLAGS",
                       support::shell_word(source.string()), object);
  };
  Strings steps;
  for (const std::string& source : git_list(repository, git_grep))
    steps.push_back(compile(source, fmt::format("{}.o", steps.size())));
  const char* const objects = steps.empty() ? "" : " $WORK/[0-9]*.o";
  for (const fs::path& harness : harnesses) {
    const std::string out = "$OUT/" + support::shell_word(harness.stem().string());
    steps.push_back(compile(harness, "harness.o"));
    steps.push_back(
        fmt::format("$CXX $CXXFLAGS $LIB_FUZZING_ENGINE $WORK/harness.o{} -o {}", objects, out));
    const fs::path dictionary = fs::path(harness).replace_extension(".dict");
    if (exists(repository / dictionary))
      steps.push_back(fmt::format("cp {} {}.dict", support::shell_word(dictionary.string()), out));
  }
  return fmt::format("{}", fmt::join(steps, " && "));
}

void choose_how_to_build(Workspace& workspace, const Files& harnesses) {
  Project& project = workspace.project;
  const TargetSearch search =
      find_targets(project, harnesses, "FUZZ|[Ff]uzz", compiler_variables(workspace));
  project = search.found.value_or(project);
  if (search.found) return;
  if (!project.targets.empty()) throw std::runtime_error(search.why_not);  // The user named them.
  support::note(search.why_not + "\nSo the sources are compiled without CMake.");
  project.build = plain_build_command(project.repository, harnesses);
}

void find_seeds_and_dictionary(FuzzSettings& settings, const fs::path& repository,
                               const Files& harnesses) {
  const Pattern seed_folder_name("corpus|seed|^data$|^data.fuzz");
  std::set<std::string> seeds;
  std::set<std::string> dictionaries;
  for (const fs::path& harness : harnesses) {
    for (const fs::path& path : fs::directory_iterator(repository / harness.parent_path())) {
      if (fs::is_directory(path) && seed_folder_name.selects({path.filename()})) seeds.insert(path);
      if (path.extension() == ".dict") dictionaries.insert(path);
    }
  }
  if (settings.seeds.empty()) settings.seeds.assign(seeds.begin(), seeds.end());
  if (settings.dict.empty() && dictionaries.size() == 1) settings.dict = *dictionaries.begin();
}

}  // namespace

int init_command(const Options& options) {
  const std::optional<fs::path> repository = repository_of(".");
  if (!repository) throw std::invalid_argument("init needs a git repository; run it inside one");
  if (read_project_file(*repository).value_or(Project()).fuzz)
    throw std::invalid_argument(
        "friends4.json has the key \"fuzz\" already; edit it, or remove it");
  Workspace workspace = options.workspace;
  workspace.project.repository = *repository;
  if (workspace.settings.prebuilt.empty() && workspace.project.build.empty()) {
    const Strings found =  // The pattern skips declarations and calls, which have a ';'.
        git_list(*repository, {"grep", "--untracked", "-lzE", "LLVMFuzzerTestOneInput *[(][^;]*$",
                               "--", "*.c", "*.cc", "*.cpp", "*.cxx"});
    const Files harnesses(found.begin(), found.end());
    if (harnesses.empty() && workspace.project.targets.empty())
      throw std::invalid_argument("no source here defines LLVMFuzzerTestOneInput");
    choose_how_to_build(workspace, harnesses);
    find_seeds_and_dictionary(workspace.settings, *repository, harnesses);
  }
  workspace = open_workspace(workspace);
  const Strings names = mapped(workspace.build_fuzzers(), &Fuzzer::name);

  const auto in_tree = [&](const fs::path& path) { return proximate(path, *repository).string(); };
  const FuzzSettings& settings = workspace.settings;
  support::Json keys = keys_of(workspace.project);
  if (!settings.prebuilt.empty()) keys["prebuilt"] = in_tree(settings.prebuilt);
  if (!settings.seeds.empty()) keys["seeds"] = mapped(settings.seeds, in_tree);
  if (!settings.dict.empty()) keys["dict"] = in_tree(settings.dict);
  add_to_project_file(*repository, {{"fuzz", keys}});
  support::print_line(
      fmt::format("Found {}, and wrote friends4.json. Next:\n  {} fuzz --seconds 60",
                  support::list_in_words(names), support::launcher()));
  return support::exit_ok;
}

}  // namespace friends4::fuzz
