// friends4 fuzz replay and merge.
#include <fmt/format.h>

#include "commands.hpp"
#include "core/support/json_file.hpp"
#include "core/support/terminal.hpp"
#include "fuzz/engine/corpus.hpp"
#include "fuzz/engine/inputs_by_target.hpp"

namespace friends4::fuzz {
namespace {

// Replays the files, and adds a test case for each, with its report if it fails.
void replay_into(const Fuzzer& fuzzer, const Files& files, std::vector<support::TestCase>& cases) {
  std::map<fs::path, std::string> reports;
  fuzzer.replay_all(files, [&](const fs::path& file, const Failure& failure) {
    reports[file] = describe_failure(fuzzer, support::read_file(file), failure);
    return true;
  });
  for (const auto& file : files)
    cases.push_back({file.string() + ": " + fuzzer.name, reports[file]});
}

// Replays the files, copies those that pass into a new folder as given-N, and returns their old
// paths. The others become findings here, since libFuzzer's merge would keep an input that leaks.
Files copy_passing(const Fuzzer& fuzzer, const Files& files, const fs::path& folder,
                   Findings& findings) {
  Files passing = files;
  fuzzer.replay_all(files, [&](const fs::path& file, const Failure& failure) {
    const Finding& finding = findings.add_failure(fuzzer, file, failure);
    support::print_line(fmt::format("FAILED on {}: {}", file.string(), finding.cause));
    std::erase(passing, file);
    return true;
  });
  fs::create_directory(folder);
  for (int number = 0; const fs::path& file : passing)
    fs::copy(file, folder / fmt::format("given-{}", number++));
  return passing;
}

// Each input in own/ or foreign/ that adds coverage is copied into seeds/, named by its SHA-1.
void run_libfuzzer_merge(Fuzzer fuzzer, const support::ScratchFolder& scratch) {
  const std::string limit = max_len_flag_for(files_in(scratch.path()));
  // To merge, libFuzzer restarts itself through a shell without quoting. So no path of the user's
  // may be on its command line: it runs in `scratch`, as ./target, with no dictionary.
  fs::create_symlink(fuzzer.program(), scratch / "target");
  fuzzer.base_command.arguments = {"./target"};
  fuzzer.base_command.directory = scratch.path();
  std::erase_if(fuzzer.flags, [](const std::string& flag) {
    return flag.starts_with("-dict=") || flag.starts_with("-max_len=");
  });
  support::Command command =
      fuzzer.command({"-merge=1", "-merge_control_file=control", limit, "seeds", "own", "foreign"});
  command.arguments.insert(command.arguments.begin(), "env");  // It finds ./target in `scratch`.
  support::output_of(command);
}

// Adds the foreign inputs to the corpus, and prunes it to the inputs that reach something that the
// seeds do not. A campaign may be using the corpus, so the merge reads a copy.
void merge(const Fuzzer& fuzzer, const Files& foreign, Findings& findings) {
  const support::ScratchFolder copy;
  for (const fs::path& file : files_in(fuzzer.corpus)) {
    if (const auto input = read_if_there(file)) support::write_file(copy / file.filename(), *input);
  }
  const std::size_t offered = files_in(copy.path()).size() + foreign.size();
  if (offered == 0) return support::print_line(fmt::format("{:<10} has no inputs", fuzzer.name));
  const support::ScratchFolder scratch;
  const Files own = copy_passing(fuzzer, files_in(copy.path()), scratch / "own", findings);
  copy_passing(fuzzer, foreign, scratch / "foreign", findings);
  copy_passing(fuzzer, files_in(fuzzer.seeds), scratch / "seeds", findings);
  run_libfuzzer_merge(fuzzer, scratch);
  for (const fs::path& file : files_in(scratch / "seeds")) {
    if (file.filename().string().starts_with("given-")) continue;  // It is one of the seeds.
    support::write_file(fuzzer.corpus / file.filename(), support::read_file(file));
  }
  for (const fs::path& file : own) {  // Those that the merge did not choose are removed.
    if (!exists(scratch / "seeds" / file.filename())) fs::remove(fuzzer.corpus / file.filename());
  }
  support::print_line(fmt::format("{:<10} {:>6} inputs pruned to {} in {}", fuzzer.name, offered,
                                  files_in(fuzzer.corpus).size(),
                                  fs::proximate(fuzzer.corpus).string()));
}

}  // namespace

int replay_command(const Options& options, const Strings& paths) {
  options.outputs.claim(paths);
  for (const std::string& path : paths) {
    if (fs::path(path).filename().string().starts_with("solution-"))
      throw std::invalid_argument(path +
                                  " is a solution's; its report has the command to replay it");
    if (!fs::is_directory(path)) support::open_file(path);  // Throws if it is unreadable.
  }
  const std::vector<Fuzzer> fuzzers = open_workspace(options.workspace).build_fuzzers();
  FilesByTarget inputs;
  for (const std::string& path : paths) assign_inputs_to_targets(path, fuzzers, inputs);
  if (inputs.empty()) throw std::invalid_argument(paths.front() + " has no input to replay");
  std::vector<support::TestCase> cases;
  for (const Fuzzer& fuzzer : fuzzers) replay_into(fuzzer, inputs[fuzzer.name], cases);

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

int merge_command(const Options& options, const Strings& folders) {
  for (const std::string& folder : folders) {
    if (!fs::is_directory(folder)) throw std::invalid_argument(folder + ": no such folder");
  }
  FilesByTarget foreign;
  const Workspace workspace = open_workspace(options.workspace);
  const std::vector<Fuzzer> fuzzers = workspace.build_fuzzers();
  for (const fs::path folder : folders) {
    // From a whole state folder, such as another machine's .fuzz, only corpus/ is taken.
    const fs::path inputs = fs::is_directory(folder / "corpus") ? folder / "corpus" : folder;
    if (!assign_inputs_to_targets(inputs, fuzzers, foreign))
      support::note(fmt::format("Warning: {} has no input", folder.string()));
  }
  Findings findings(workspace, fuzzers);
  for (const Fuzzer& fuzzer : fuzzers) {
    workspace.make_folder("corpus/" + fuzzer.name);
    merge(fuzzer, foreign[fuzzer.name], findings);
  }
  for (const Finding& finding : findings.all())
    support::write_stdout('\n' + finding.document().text());
  return findings.all().empty() ? support::exit_ok : support::exit_finding;
}

}  // namespace friends4::fuzz
