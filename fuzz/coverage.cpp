// friends4 fuzz coverage
#include <fmt/core.h>

#include "commands.hpp"
#include "core/support/files.hpp"
#include "core/support/installation.hpp"
#include "props/checkout.hpp"

namespace friends4::fuzz {

int coverage_command(const Workspace& workspace, bool seeds_only) {
  const std::string profdata = support::require_program({"llvm-profdata"}, "llvm");
  const std::string cov = support::require_program({"llvm-cov"}, "llvm");
  const support::ScratchFolder scratch;
  // Or the check that each fuzzer starts would leave its counts in the current folder.
  setenv("LLVM_PROFILE_FILE", (scratch / "unused").c_str(), 1);
  std::vector<std::string> merging{profdata, "merge", "-o", scratch / "all"};
  std::vector<std::string> subject{"-instr-profile", scratch / "all"};
  for (const Fuzzer& fuzzer : workspace.fuzzers({}, "coverage")) {
    std::vector<std::filesystem::path> folders;
    if (std::filesystem::exists(fuzzer.seeds)) folders.push_back(fuzzer.seeds);
    if (!seeds_only) folders.push_back(fuzzer.corpus);
    support::Command command = fuzzer.command(
        {"-runs=0", fuzzer.length_flag(folders), "-artifact_prefix=" + (scratch / "").string()});
    command.arguments.insert(command.arguments.end(), folders.begin(), folders.end());
    command.environment["LLVM_PROFILE_FILE"] = merging.emplace_back(scratch / fuzzer.name);
    support::output_of(command);
    if (subject.size() > 2) subject.emplace_back("-object");
    subject.push_back(fuzzer.start.arguments.front());
  }
  support::output_of({merging});
  subject.push_back(props::checkout("coverage") / "core");

  const auto llvm_cov = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), cov);
    arguments.insert(arguments.end(), subject.begin(), subject.end());
    return support::output_of({arguments});
  };
  const std::filesystem::path pages = workspace.folder("coverage");
  llvm_cov({"show", "-format=html", "-show-instantiations=false", "-output-dir", pages});
  support::write_stdout(
      fmt::format("{}\n\nLine by line: {}\n",
                  llvm_cov({"report", "-show-region-summary=false", "-show-branch-summary=false"}),
                  std::filesystem::proximate(pages / "index.html").string()));
  return support::exit_ok;
}

}  // namespace friends4::fuzz
