// friends4 fuzz replay and merge.
#include <fmt/format.h>

#include <algorithm>

#include "core/support/files.hpp"
#include "core/support/terminal.hpp"
#include "fuzz/commands.hpp"
#include "sorting.hpp"

namespace friends4::fuzz {
namespace {

namespace fs = std::filesystem;

std::vector<Fuzzer> fuzzers_for(const FilesByTarget& inputs, const Workspace& workspace) {
  std::vector<std::string> names;
  for (const auto& [name, files] : inputs) names.push_back(name);
  return workspace.fuzzers(Workspace::targets(names));
}

/// Whether all pass.
bool replay_all(const Fuzzer& fuzzer, std::span<const fs::path> files) {
  const auto say = [&](const fs::path& file, std::string_view result) {
    support::print_line(fmt::format("{}: {} {}", file.string(), fuzzer.name, result));
  };
  bool all_pass = true;
  while (const auto failure = fuzzer.first_failure(files)) {
    for (const auto& file : files.first(failure->index)) say(file, "ok");
    say(files[failure->index], "FAILED");
    support::print_line("\n" + describe_finding(fuzzer, files[failure->index], failure->log));
    files = files.subspan(failure->index + 1);
    all_pass = false;
  }
  for (const auto& file : files) say(file, "ok");
  return all_pass;
}

// libFuzzer's own merge would keep an input that leaks. The others go to the findings.
Files those_that_pass(const Fuzzer& fuzzer, Files files, Findings& findings) {
  for (std::size_t passed = 0;
       const auto failure = fuzzer.first_failure(std::span(files).subspan(passed));) {
    passed += failure->index;
    support::print_line(fmt::format("FAILED on {}: {}", files[passed].string(),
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
  support::print_line(fmt::format("{:<10} {:>6} inputs pruned to {} in {}", fuzzer.name, offered,
                                  files_in(fuzzer.corpus).size(),
                                  fs::proximate(fuzzer.corpus).string()));
}

}  // namespace

int replay_command(const Workspace& workspace, const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    if (fs::path(path).filename().string().starts_with("solution-"))
      throw std::invalid_argument(path +
                                  " is a solution's; its report has the command to replay it");
    if (!fs::is_directory(path)) support::open_file(path);
  }
  FilesByTarget inputs;
  for (const std::string& path : paths) sort_stored_inputs(path, workspace, inputs);
  if (inputs.empty()) throw std::invalid_argument(paths.front() + " has no input to replay");
  bool all_pass = true;
  for (const Fuzzer& fuzzer : fuzzers_for(inputs, workspace))
    all_pass &= replay_all(fuzzer, inputs[fuzzer.name]);
  return all_pass ? support::exit_ok : support::exit_finding;
}

int merge_command(const Workspace& workspace, const std::vector<std::string>& folders) {
  for (const std::string& folder : folders) {
    if (!fs::is_directory(folder)) throw std::invalid_argument(folder + ": no such folder");
  }
  FilesByTarget foreign;
  for (const std::string& name : workspace.available_targets()) foreign[name] = {};
  for (const fs::path folder : folders) {
    // Of a whole state, only the corpus.
    const fs::path inputs = fs::is_directory(folder / "corpus") ? folder / "corpus" : folder;
    if (!sort_stored_inputs(inputs, workspace, foreign))
      support::note(fmt::format("Warning: {} has no input", folder.string()));
  }
  const std::vector<Fuzzer> fuzzers = fuzzers_for(foreign, workspace);
  Findings findings(workspace.folder("findings"), fuzzers);
  for (const Fuzzer& fuzzer : fuzzers) merge(fuzzer, foreign[fuzzer.name], findings);
  for (const Finding& finding : findings.all())
    support::write_stdout('\n' + finding.document().text());
  return findings.all().empty() ? support::exit_ok : support::exit_finding;
}

}  // namespace friends4::fuzz
