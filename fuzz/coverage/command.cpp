// friends4 fuzz coverage
#include <future>
#include <sstream>

#include "core/support/installation.hpp"
#include "core/support/json_file.hpp"
#include "fuzz/commands.hpp"
#include "props/answers.hpp"
#include "props/checkout.hpp"
#include "report.hpp"

namespace friends4::fuzz {
namespace {

namespace fs = std::filesystem;

// Up to the working tree, with its new files.
std::set<Place> lines_changed_since(const std::string& revision, const fs::path& root) {
  const auto git = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(),
                     {support::require_program({"git"}, "git"), "-c", "core.quotePath=false"});
    if (arguments[3] == "diff")
      arguments.insert(arguments.begin() + 4,
                       {"-U0", "--no-prefix", "--no-color", "--no-ext-diff", "--relative"});
    return support::run({arguments, {}, root});
  };
  const support::Exit tracked = git({"diff", "--end-of-options", revision, "--", "core"});
  if (!tracked.succeeded())
    throw std::invalid_argument("--since " + revision + ": " +
                                tracked.err.substr(0, tracked.err.find('\n')));
  std::string diff = tracked.out;
  std::istringstream fresh(git({"ls-files", "--others", "--exclude-standard", "core"}).out);
  for (std::string file; std::getline(fresh, file);)
    diff += git({"diff", "--no-index", "--", "/dev/null", file}).out;
  return changed_lines(diff);
}

// The others would cost a build, and reach nothing of the library's that these do not.
std::vector<std::string> targets_on_library(const fs::path& root) {
  std::vector<std::string> names = Workspace::targets();
  std::erase_if(names, [&](const std::string& name) {
    return support::read_file(root / "fuzz/targets" / (name + ".cpp")).find("#include \"bench/") !=
           std::string::npos;
  });
  return names;
}

/// Runs the fuzzer once over its stored inputs, which leaves its counts in `profile`.
void count_lines(const Fuzzer& fuzzer, bool seeds_only, const fs::path& profile) {
  std::vector<fs::path> folders;
  if (fs::exists(fuzzer.seeds)) folders.push_back(fuzzer.seeds);
  if (!seeds_only) folders.push_back(fuzzer.corpus);
  support::Command command = fuzzer.command(
      {"-runs=0", fuzzer.length_flag(folders), "-artifact_prefix=" + profile.string()});
  command.arguments.insert(command.arguments.end(), folders.begin(), folders.end());
  command.environment["LLVM_PROFILE_FILE"] = profile;
  support::output_of(command);
}

/// Runs a verb of llvm-cov on the library's lines, as all these fuzzers have compiled them. The
/// library itself also has the files that none of them calls.
std::string llvm_cov(std::vector<std::string> arguments, const std::vector<Fuzzer>& fuzzers,
                     const fs::path& profile) {
  arguments.insert(arguments.begin(), support::require_program({"llvm-cov"}, "llvm"));
  arguments.push_back("-instr-profile=" + profile.string());
  const fs::path programs = fs::path(fuzzers.front().start.arguments.front()).parent_path();
  arguments.push_back(programs.parent_path() / "core/libfriends4.a");
  for (const Fuzzer& fuzzer : fuzzers)
    arguments.push_back("-object=" + fuzzer.start.arguments.front());
  arguments.push_back(props::checkout("coverage") / "core");
  return support::output_of({arguments});
}

}  // namespace

int coverage_command(const Workspace& workspace, const CoverageOptions& options,
                     const support::Outputs& outputs) {
  outputs.claim({});
  Coverage coverage{.root = props::checkout("coverage"), .since = options.since};
  if (!options.since.empty()) coverage.changed = lines_changed_since(options.since, coverage.root);
  const support::ScratchFolder scratch;
  const fs::path profile = scratch / "all";
  support::Command merge{
      {support::require_program({"llvm-profdata"}, "llvm"), "merge", "-o", profile}};
  // `workspace.fuzzers` starts each once, which would leave its counts in the current folder.
  setenv("LLVM_PROFILE_FILE", (scratch / "started").c_str(), 1);
  const std::vector<Fuzzer> fuzzers =
      workspace.fuzzers(targets_on_library(coverage.root), "coverage");
  std::vector<std::future<void>> runs;
  for (const Fuzzer& fuzzer : fuzzers) {
    runs.push_back(std::async(std::launch::async, count_lines, fuzzer, options.seeds_only,
                              scratch / fuzzer.name));
    merge.arguments.push_back(scratch / fuzzer.name);
  }
  for (std::future<void>& run : runs) run.get();
  support::output_of(merge);

  coverage.pages = workspace.folder("coverage") / "index.html";
  llvm_cov({"show", "-format=html", "-show-instantiations=false", "-show-branches=count",
            "-output-dir", coverage.pages.parent_path()},
           fuzzers, profile);
  const std::string exported = llvm_cov({"export", "-skip-expansions"}, fuzzers, profile);
  const std::vector<std::string>& ran = fuzzers.front().builds;
  coverage.not_checked = props::instruction_sets_besides(ran);
  std::vector<std::string> builds = ran;
  builds.insert(builds.end(), coverage.not_checked.begin(), coverage.not_checked.end());
  coverage.by_build = read_reach(support::Json::parse(exported), coverage.root, builds);
  for (const std::string& build : ran) {
    if (!coverage.by_build.contains(build))
      throw std::runtime_error("llvm-cov has no counts for the build " + build);
  }
  return publish_coverage(coverage, outputs);
}

}  // namespace friends4::fuzz
