// friends4 fuzz merge
#include <fmt/core.h>

#include <algorithm>

#include "commands.hpp"
#include "core/support/files.hpp"
#include "core/support/quoting.hpp"
#include "core/support/terminal.hpp"
#include "stored_inputs.hpp"

namespace friends4::fuzz {
namespace {

namespace fs = std::filesystem;
using Files = std::vector<fs::path>;

// libFuzzer's own merge would keep an input that leaks. The others go to the findings.
Files those_that_pass(const Fuzzer& fuzzer, Files files, Findings& findings) {
  for (std::size_t passed = 0;
       const auto failure = fuzzer.first_failure(std::span(files).subspan(passed));) {
    passed += failure->index;
    support::write_stdout(fmt::format("FAILED on {}: {}\n",
                                      support::printable(files[passed].string()),
                                      findings.add(fuzzer, files[passed], failure->log).cause));
    files.erase(files.begin() + static_cast<long>(passed));
  }
  return files;
}

// The contents of those that reach something beyond the seeds, by libFuzzer's name for each.
std::map<fs::path, std::string> prune(Fuzzer fuzzer, const Files& seeds, const Files& inputs) {
  const support::ScratchFolder scratch;
  fs::create_directory(scratch / "merged");
  fs::create_directory(scratch / "offered");
  for (const fs::path& seed : seeds) fs::copy(seed, scratch / "merged");
  for (std::size_t index = 0; index < inputs.size(); ++index)
    fs::copy(inputs[index], scratch / "offered" / std::to_string(index));

  // libFuzzer restarts itself through a shell to merge, so it is given only names of our own.
  // `env` finds ./target in the child's folder.
  fs::create_symlink(fuzzer.start.arguments.front(), scratch / "target");
  fuzzer.start = {.arguments = {"./target"}, .directory = scratch.path()};
  fuzzer.seeds.clear();
  support::Command command = fuzzer.command(
      {"-merge=1", "-merge_control_file=control",
       fuzzer.length_flag({scratch / "merged", scratch / "offered"}), "merged", "offered"});
  command.arguments.insert(command.arguments.begin(), "env");
  support::output_of(command);

  for (const fs::path& seed : seeds) fs::remove(scratch / "merged" / seed.filename());
  std::map<fs::path, std::string> kept;
  for (const fs::path& file : files_in(scratch / "merged"))
    kept[file.filename()] = support::read_file(file);
  return kept;
}

void merge(const Fuzzer& fuzzer, const Files& foreign, Findings& findings) {
  const std::size_t offered = files_in(fuzzer.corpus).size() + foreign.size();
  const Files own = those_that_pass(fuzzer, files_in(fuzzer.corpus), findings);
  Files inputs = those_that_pass(fuzzer, foreign, findings);
  inputs.insert(inputs.end(), own.begin(), own.end());
  const auto kept =
      prune(fuzzer, those_that_pass(fuzzer, files_in(fuzzer.seeds), findings), inputs);
  for (const auto& [name, bytes] : kept) support::write_file(fuzzer.corpus / name, bytes);
  for (const fs::path& file : own) {
    if (!kept.contains(file.filename())) fs::remove(file);
  }
  support::write_stdout(fmt::format("{:<10} {:>6} inputs pruned to {} in {}\n", fuzzer.name,
                                    offered, files_in(fuzzer.corpus).size(),
                                    fs::proximate(fuzzer.corpus).string()));
}

}  // namespace

int merge_command(const Workspace& workspace, const std::vector<std::string>& folders) {
  for (const std::string& folder : folders) {
    if (!fs::is_directory(folder)) throw std::invalid_argument(folder + ": no such folder");
  }
  const std::vector<Fuzzer> fuzzers = workspace.fuzzers({});
  std::vector<Files> foreign(fuzzers.size());
  for (const fs::path folder : folders) {
    // Of a whole state, only the corpus.
    const auto inputs = sort_stored_inputs(
        fs::is_directory(folder / "corpus") ? folder / "corpus" : folder, fuzzers);
    if (std::ranges::all_of(inputs, &Files::empty))
      support::note(fmt::format("Warning: {} has no input", folder.string()));
    for (std::size_t index = 0; index < fuzzers.size(); ++index)
      foreign[index].insert(foreign[index].end(), inputs[index].begin(), inputs[index].end());
  }
  Findings findings(workspace.folder("findings"), fuzzers);
  for (std::size_t index = 0; index < fuzzers.size(); ++index)
    merge(fuzzers[index], foreign[index], findings);
  support::write_stdout(findings.text());
  return findings.all().empty() ? support::exit_ok : support::exit_finding;
}

}  // namespace friends4::fuzz
