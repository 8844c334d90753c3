// friends4 fuzz replay and merge.
#include <fmt/format.h>

#include <algorithm>

#include "commands.hpp"
#include "core/support/files.hpp"
#include "core/support/json_file.hpp"
#include "core/support/terminal.hpp"
#include "fuzz/engine/corpus.hpp"
#include "fuzz/engine/sorting.hpp"

namespace friends4::fuzz {
namespace {

namespace fs = std::filesystem;

void replay_all(const Fuzzer& fuzzer, std::span<const fs::path> files,
                std::vector<support::TestCase>& cases) {
  const auto add = [&](const fs::path& file, const std::string& failure) {
    cases.push_back({fmt::format("{}: {}", file.string(), fuzzer.name), failure});
  };
  while (const auto failure = fuzzer.first_failure(files)) {
    for (const auto& file : files.first(failure->index)) add(file, "");
    const fs::path& file = files[failure->index];
    add(file, describe_failure(fuzzer, support::read_file(file), failure->log));
    files = files.subspan(failure->index + 1);
  }
  for (const auto& file : files) add(file, "");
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
  for (std::size_t index = 0; index < seeds.size(); ++index)
    fs::copy(seeds[index], scratch / "merged" / std::to_string(index));
  for (std::size_t index = 0; index < inputs.size(); ++index)
    fs::copy(inputs[index], scratch / "offered" / std::to_string(index));

  // libFuzzer restarts itself through a shell to merge, so it is given only names of our own.
  // `env` finds ./target in the child's folder.
  const std::string whole = length_flag(files_in(scratch.path()));
  fs::create_symlink(fuzzer.program(), scratch / "target");
  fuzzer.start.arguments = {"./target"};
  fuzzer.start.directory = scratch.path();
  std::erase_if(fuzzer.flags, [](const std::string& flag) {
    return flag.starts_with("-dict=") || flag.starts_with("-max_len=");
  });
  support::Command command =
      fuzzer.command({"-merge=1", "-merge_control_file=control", whole, "merged", "offered"});
  command.arguments.insert(command.arguments.begin(), "env");
  support::output_of(command);

  for (std::size_t index = 0; index < seeds.size(); ++index)
    fs::remove(scratch / "merged" / std::to_string(index));
  std::map<fs::path, std::string> kept;
  for (const fs::path& file : files_in(scratch / "merged"))
    kept[file.filename()] = support::read_file(file);
  return kept;
}

void merge(const Fuzzer& fuzzer, const Files& foreign, Findings& findings) {
  // A campaign may be at work on the corpus, so this goes by a copy.
  const support::ScratchFolder copy;
  for (const fs::path& file : files_in(fuzzer.corpus)) {
    if (const auto input = read_if_there(file)) support::write_file(copy / file.filename(), *input);
  }
  const std::size_t offered = files_in(copy.path()).size() + foreign.size();
  const Files own = those_that_pass(fuzzer, files_in(copy.path()), findings);
  Files inputs = those_that_pass(fuzzer, foreign, findings);
  inputs.insert(inputs.end(), own.begin(), own.end());
  const auto kept = prune(fuzzer, those_that_pass(fuzzer, fuzzer.seed_files(), findings), inputs);
  for (const auto& [name, bytes] : kept) support::write_file(fuzzer.corpus / name, bytes);
  for (const fs::path& file : own) {
    if (!kept.contains(file.filename())) fs::remove(fuzzer.corpus / file.filename());
  }
  support::print_line(fmt::format("{:<10} {:>6} inputs pruned to {} in {}", fuzzer.name, offered,
                                  files_in(fuzzer.corpus).size(),
                                  fs::proximate(fuzzer.corpus).string()));
}

}  // namespace

int replay_command(const Options& options, const std::vector<std::string>& paths) {
  options.outputs.claim(paths);
  for (const std::string& path : paths) {
    if (fs::path(path).filename().string().starts_with("solution-"))
      throw std::invalid_argument(path +
                                  " is a solution's; its report has the command to replay it");
    if (!fs::is_directory(path)) support::open_file(path);
  }
  const std::vector<Fuzzer> fuzzers = open_workspace(options.workspace).fuzzers();
  FilesByTarget inputs;
  for (const std::string& path : paths) sort_stored_inputs(path, fuzzers, inputs);
  if (inputs.empty()) throw std::invalid_argument(paths.front() + " has no input to replay");
  std::vector<support::TestCase> cases;
  for (const Fuzzer& fuzzer : fuzzers) replay_all(fuzzer, inputs[fuzzer.name], cases);

  support::Document document;
  support::Json failed = support::Json::array();
  for (const auto& [name, failure] : cases) {
    document.say(name + (failure.empty() ? " ok" : " FAILED"));
    if (failure.empty()) continue;
    document.quote(failure);
    failed.push_back({{"name", name}, {"report", failure}});
  }
  options.outputs.publish("fuzz replay", document, {{"passed", failed.empty()}, {"failed", failed}},
                          cases);
  return failed.empty() ? support::exit_ok : support::exit_finding;
}

int merge_command(const Options& options, const std::vector<std::string>& folders) {
  for (const std::string& folder : folders) {
    if (!fs::is_directory(folder)) throw std::invalid_argument(folder + ": no such folder");
  }
  FilesByTarget foreign;
  const Workspace workspace = open_workspace(options.workspace);
  const std::vector<Fuzzer> fuzzers = workspace.fuzzers();
  for (const fs::path folder : folders) {
    // Of a whole state, only the corpus.
    const fs::path inputs = fs::is_directory(folder / "corpus") ? folder / "corpus" : folder;
    if (!sort_stored_inputs(inputs, fuzzers, foreign))
      support::note(fmt::format("Warning: {} has no input", folder.string()));
  }
  Findings findings(workspace, fuzzers);
  for (const Fuzzer& fuzzer : fuzzers) {
    workspace.folder("corpus/" + fuzzer.name);
    merge(fuzzer, foreign[fuzzer.name], findings);
  }
  for (const Finding& finding : findings.all())
    support::write_stdout('\n' + finding.document().text());
  return findings.all().empty() ? support::exit_ok : support::exit_finding;
}

}  // namespace friends4::fuzz
