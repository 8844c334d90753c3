// friends4 fuzz coverage
#include "core/support/files.hpp"
#include "core/support/installation.hpp"
#include "core/support/terminal.hpp"
#include "fuzz/commands.hpp"
#include "props/checkout.hpp"

namespace friends4::fuzz {
namespace {

/// Runs the fuzzer once over its stored inputs, which leaves its counts in `profile`.
void count_lines(const Fuzzer& fuzzer, bool seeds_only, const std::filesystem::path& profile) {
  std::vector<std::filesystem::path> folders;
  if (std::filesystem::exists(fuzzer.seeds)) folders.push_back(fuzzer.seeds);
  if (!seeds_only) folders.push_back(fuzzer.corpus);
  support::Command command = fuzzer.command(
      {"-runs=0", fuzzer.length_flag(folders), "-artifact_prefix=" + profile.string()});
  command.arguments.insert(command.arguments.end(), folders.begin(), folders.end());
  command.environment["LLVM_PROFILE_FILE"] = profile;
  support::output_of(command);
}

/// Runs a verb of llvm-cov on the library's lines, as all these fuzzers have compiled them.
std::string llvm_cov(std::vector<std::string> arguments, const std::vector<Fuzzer>& fuzzers,
                     const std::filesystem::path& profile) {
  arguments.insert(arguments.begin(), support::require_program({"llvm-cov"}, "llvm"));
  arguments.push_back("-instr-profile=" + profile.string());
  for (const Fuzzer& fuzzer : fuzzers) {
    if (&fuzzer != &fuzzers.front()) arguments.emplace_back("-object");  // The first has no flag.
    arguments.push_back(fuzzer.start.arguments.front());
  }
  arguments.push_back(props::checkout("coverage") / "core");
  return support::output_of({arguments});
}

}  // namespace

int coverage_command(const Workspace& workspace, bool seeds_only) {
  const support::ScratchFolder scratch;
  const std::filesystem::path profile = scratch / "all";
  support::Command merge{
      {support::require_program({"llvm-profdata"}, "llvm"), "merge", "-o", profile}};
  // `workspace.fuzzers` starts each once, which would leave its counts in the current folder.
  setenv("LLVM_PROFILE_FILE", (scratch / "unused").c_str(), 1);
  const std::vector<Fuzzer> fuzzers = workspace.fuzzers({}, "coverage");
  for (const Fuzzer& fuzzer : fuzzers) {
    count_lines(fuzzer, seeds_only, scratch / fuzzer.name);
    merge.arguments.push_back(scratch / fuzzer.name);
  }
  support::output_of(merge);

  const std::filesystem::path pages = workspace.folder("coverage");
  llvm_cov({"show", "-format=html", "-show-instantiations=false", "-output-dir", pages}, fuzzers,
           profile);
  support::print_line(llvm_cov(
      {"report", "-show-region-summary=false", "-show-branch-summary=false"}, fuzzers, profile));
  support::print_line("\nLine by line: " +
                      std::filesystem::proximate(pages / "index.html").string());
  return support::exit_ok;
}

}  // namespace friends4::fuzz
