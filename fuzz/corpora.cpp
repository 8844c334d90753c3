// friends4 fuzz merge and friends4 fuzz coverage.
#include <fmt/core.h>

#include <algorithm>

#include "core/support/files.hpp"
#include "core/support/installation.hpp"
#include "props/checkout.hpp"
#include "workspace.hpp"

namespace friends4::fuzz {
namespace {

namespace fs = std::filesystem;

// A state folder, a folder of corpora, or one target's corpus. Files that name no target are
// offered to each: it keeps only those that reach something new.
std::optional<fs::path> corpus_within(const fs::path& folder, const std::string& name,
                                      const std::vector<Target>& all) {
  for (const fs::path& place : {folder / "corpus" / name, folder / name}) {
    if (fs::is_directory(place)) return place;
  }
  const bool others = folder.filename() != name &&
                      std::ranges::count(all, folder.filename().string(), &Target::name) != 0;
  return others || files_in(folder).empty() ? std::nullopt : std::optional(folder);
}

// Returns whether an input crashed. Such an input joins the findings and not the corpus.
bool merge(const Workspace& workspace, const Target& target, const std::vector<fs::path>& sources) {
  // libFuzzer restarts itself through a shell to merge, so it is given only names of our own.
  // `env` finds ./target in the child's folder.
  const support::ScratchFolder scratch;
  fs::create_symlink(target.program, scratch / "target");
  fs::copy(target.seeds, scratch / "merged");
  fs::create_directory(scratch / "failed");
  support::Command command{
      .arguments = {"env", "./target", "-merge=1", "-timeout=10", "-merge_control_file=control",
                    "-artifact_prefix=failed/", "merged"},
      .directory = scratch.path()};
  std::size_t offered = 0;
  for (const fs::path& source : sources) {
    command.arguments.push_back("source" + std::to_string(command.arguments.size()));
    fs::copy(source, scratch / command.arguments.back());
    offered += files_in(source).size();
  }
  const std::vector<fs::path> before = files_in(target.corpus);

  support::output_of(command);

  for (const fs::path& file : files_in(scratch / "merged")) {
    if (!fs::exists(target.seeds / file.filename()))
      support::write_file(target.corpus / file.filename(), support::read_file(file));
  }
  for (const fs::path& file : before) {
    if (!fs::exists(scratch / "merged" / file.filename())) fs::remove(file);
  }
  support::write_stdout(fmt::format("{:<10} {:>6} inputs pruned to {} in {}\n", target.name,
                                    offered, files_in(target.corpus).size(),
                                    fs::proximate(target.corpus).string()));
  const std::vector<fs::path> failed = files_in(scratch / "failed");
  for (const fs::path& file : failed) {
    const fs::path kept =
        workspace.folder("findings") / (target.name + "-" + file.filename().string());

    support::write_file(kept, support::read_file(file));
    support::write_stdout(
        fmt::format("FAILED on {}; see 'fuzz replay'\n", fs::proximate(kept).string()));
  }
  return !failed.empty();
}

}  // namespace

int merge_command(const Workspace& workspace, const std::vector<std::string>& folders) {
  for (const std::string& folder : folders) {
    if (!fs::is_directory(folder)) throw std::invalid_argument(folder + ": no such folder");
  }
  bool failed = false;
  const std::vector<Target> targets = workspace.targets({});
  for (const Target& target : targets) {
    std::vector<fs::path> sources{target.corpus};
    for (const std::string& folder : folders) {
      if (auto source = corpus_within(fs::canonical(folder), target.name, targets))
        sources.push_back(*source);
    }
    failed |= merge(workspace, target, sources);
  }
  return failed ? support::exit_finding : support::exit_ok;
}

int coverage_command(const Workspace& workspace, bool seeds_only) {
  const std::string profdata = support::require_program({"llvm-profdata"}, "llvm");
  const std::string cov = support::require_program({"llvm-cov"}, "llvm");
  const support::ScratchFolder scratch;
  std::vector<std::string> merging{profdata, "merge", "-o", scratch / "all"};
  std::vector<std::string> subject{"-instr-profile", scratch / "all"};
  for (const Target& target : workspace.targets({}, "coverage")) {
    support::Command command =
        target.command({"-runs=0", "-artifact_prefix=" + (scratch / "").string(), target.seeds});
    if (!seeds_only) command.arguments.push_back(target.corpus);
    command.environment["LLVM_PROFILE_FILE"] = merging.emplace_back(scratch / target.name);
    support::output_of(command);
    if (subject.size() > 2) subject.emplace_back("-object");
    subject.push_back(target.program);
  }
  support::output_of({merging});
  subject.push_back(props::checkout("coverage") / "core");

  const auto llvm_cov = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), cov);
    arguments.insert(arguments.end(), subject.begin(), subject.end());
    return support::output_of({arguments});
  };
  const fs::path pages = workspace.folder("coverage");
  llvm_cov({"show", "-format=html", "-show-instantiations=false", "-output-dir", pages});
  support::write_stdout(
      fmt::format("{}\n\nLine by line: {}\n",
                  llvm_cov({"report", "-show-region-summary=false", "-show-branch-summary=false"}),
                  fs::proximate(pages / "index.html").string()));
  return support::exit_ok;
}

}  // namespace friends4::fuzz
