#include <future>

#include "commands.hpp"
#include "core/support/installation.hpp"
#include "core/support/json_file.hpp"
#include "fuzz/engine/corpus.hpp"
#include "fuzz/engine/coverage/report.hpp"
#include "fuzz/engine/oss_fuzz.hpp"

namespace friends4::fuzz {
namespace {

void profile_corpus(const Fuzzer& fuzzer, bool seeds_only, const fs::path& profile) {
  Files folders = fuzzer.seeds;
  if (!seeds_only) folders.push_back(fuzzer.corpus);
  std::erase_if(folders, [](const fs::path& each) { return !fs::exists(each); });
  support::Command command = fuzzer.command({"-runs=0", "-artifact_prefix=" + profile.string()});
  command.arguments.push_back(max_len_flag_for(files_in(folders)));
  command.arguments.insert(command.arguments.end(), folders.begin(), folders.end());
  command.environment["LLVM_PROFILE_FILE"] = profile;
  support::output_of(command);
  if (!fs::exists(profile))
    throw std::runtime_error(fuzzer.name +
                             " was not built with -fprofile-instr-generate -fcoverage-mapping");
}

// Returns the arguments that name the binaries for llvm-cov: the targets, the static libraries in
// $OUT, which add the files that no target links, and the instrumented shared libraries.
Strings llvm_cov_binaries(const std::vector<Fuzzer>& fuzzers) {
  const Fuzzer& first = fuzzers.front();
  Strings objects{first.program()};
  for (const Fuzzer& each : std::span(fuzzers).subspan(1))
    objects.push_back("-object=" + each.program());
  for (const fs::path& file : fs::directory_iterator(fs::path(first.program()).parent_path())) {
    if (file.extension() == ".a" && file.parent_path().filename() == "OUT")
      objects.push_back("-object=" + fs::canonical(file).string());
  }
  for (const fs::path& file : files_in(first.base_command.open_folder)) {
    if (file.extension() == ".so" && file_contains_any(file, {"__llvm_covmap"}))
      objects.push_back("-object=" + file.string());
  }
  return objects;
}

}  // namespace

int coverage_command(const Options& options, bool seeds_only) {
  options.outputs.claim({});
  Workspace workspace = open_workspace(options.workspace);
  workspace.for_coverage = true;
  Coverage coverage{.root = workspace.project.repository, .since = options.since};
  if (!options.since.empty()) coverage.changed = lines_changed_since(options.since, coverage.root);
  const support::ScratchFolder scratch;
  const fs::path profile = scratch / "all.profdata";
  support::Command merge{
      {support::require_program({"llvm-profdata"}, "llvm"), "merge", "-o", profile}};
  // `build_fuzzers` starts each fuzzer once. This keeps those counts out of the current folder.
  setenv("LLVM_PROFILE_FILE", (scratch / "started.profraw").c_str(), 1);
  const std::vector<Fuzzer> fuzzers = workspace.build_fuzzers();
  std::vector<std::future<void>> runs;
  for (const Fuzzer& fuzzer : fuzzers) {
    const fs::path counts = scratch / fuzzer.name;
    runs.push_back(std::async(std::launch::async, profile_corpus, fuzzer, seeds_only, counts));
    merge.arguments.push_back(counts);
  }
  for (std::future<void>& run : runs) run.get();
  support::output_of(merge);

  const Fuzzer& first = fuzzers.front();  // All come from one build, so any of them would do.
  const auto llvm_cov = [&](Strings arguments) {
    arguments.insert(arguments.begin(), support::require_program({"llvm-cov"}, "llvm"));
    arguments.push_back("-instr-profile=" + profile.string());
    std::ranges::copy(llvm_cov_binaries(fuzzers), back_inserter(arguments));
    arguments.push_back(first.source_root / workspace.settings.coverage_of);
    return support::output_of(
        {.arguments = arguments, .open_folder = first.base_command.open_folder});
  };
  coverage.html_index = workspace.make_folder("coverage") / "index.html";
  llvm_cov({"show", "-format=html", "-show-instantiations=false", "-show-branches=count",
            "-output-dir", coverage.html_index.parent_path()});
  Strings builds = first.instruction_sets;
  if (!builds.empty()) coverage.not_checked = options.unchecked_sets(builds);
  builds.insert(builds.end(), coverage.not_checked.begin(), coverage.not_checked.end());
  coverage.by_build = read_reach(support::Json::parse(llvm_cov({"export", "-skip-expansions"})),
                                 first.source_root, workspace.settings.coverage_of, builds);
  for (const std::string& build : first.instruction_sets) {
    if (!coverage.by_build.contains(build))
      throw std::runtime_error("llvm-cov has no counts for the build " + build);
  }
  if (coverage.by_build.empty())
    throw std::runtime_error("llvm-cov has no counts for any file of this project");
  return publish_coverage(coverage, options.outputs);
}

}  // namespace friends4::fuzz
