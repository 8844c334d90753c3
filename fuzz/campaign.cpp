// friends4 fuzz and friends4 fuzz replay.
#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "board_bytes.hpp"
#include "core/support/files.hpp"
#include "core/support/installation.hpp"
#include "core/support/process/cores.hpp"
#include "core/support/quoting.hpp"
#include "core/support/terminal.hpp"
#include "props/answers.hpp"
#include "workspace.hpp"

namespace friends4::fuzz {
namespace {

namespace fs = std::filesystem;

std::string report_failure(const Target& target, const fs::path& file, const support::Exit& exit) {
  if (!fs::exists(file))
    return fmt::format("\nIt {} and left no input:\n{}", exit.describe(), read_failure(exit.err));
  support::note(fmt::format("Found {}", fs::proximate(file).string()));
  support::write_file(file, minimise(target, support::read_file(file)));
  const support::Exit again = replay(target, file);
  const std::string report =
      describe_finding(target, file, again.succeeded() ? exit.err : again.err);
  support::write_file(file.string() + ".txt", report);
  return "\n" + report;
}

struct Tally {
  Status status;
  std::string finding;
};

// libFuzzer writes straight to the findings, so that an interrupt cannot lose one.
Tally fuzz_on_all_cores(const Target& target, const fs::path& findings, double seconds) {
  const support::ScratchFolder scratch;
  const fs::path stop = scratch / "stop";
  const auto start = std::chrono::system_clock::now();
  auto stamp = start.time_since_epoch() / std::chrono::milliseconds(1);
  std::map<fs::path, std::future<support::Exit>> jobs;
  while (jobs.size() < support::usable_cores().size()) {
    const fs::path finding = findings / fmt::format("{}-{}", target.name, stamp++);
    support::Command command =
        target.fuzzing(seconds, target.name == "solve" ? longest_input : 2048);
    command.arguments.insert(command.arguments.end(), {"-stop_file=" + stop.string(),
                                                       "-exact_artifact_path=" + finding.string()});
    jobs[finding] = std::async(std::launch::async, [=] {
      support::Exit exit = support::run(command, support::tool_timeout + support::Seconds(seconds));
      if (!exit.succeeded()) std::ofstream(stop) << "found";
      return exit;
    });
  }
  Tally tally;
  for (support::Progress progress; auto& [finding, job] : jobs) {
    while (job.wait_for(std::chrono::milliseconds(200)) != std::future_status::ready)
      progress.show((std::chrono::system_clock::now() - start) / support::Seconds(seconds),
                    target.name);
    const support::Exit exit = job.get();
    const Status status = read_status(exit.err);
    tally.status = {tally.status.runs + status.runs, std::max(tally.status.edges, status.edges)};
    if (!exit.succeeded() && tally.finding.empty())
      tally.finding = report_failure(target, finding, exit);
  }
  return tally;
}

// The fuzzers are built at -O1 with sanitizers. This program has the library as it ships.
std::string replay_on_shipped_code(const Target& target) {
  const auto check_all = [&] {
    for (const fs::path& file : files_in(target.corpus)) {
      const Board board = decode_board(support::read_file(file));
      fmt::print("Replay: {} props --board {}\n", support::launcher(),
                 props::one_line(board.to_rows()));
      std::fflush(stdout);  // The last line names the board, even after a crash.
      if (props::check_answers(props::subjects(), board) || props::check_interface(board)) return 1;
    }
    return 0;
  };
  const support::Exit exit = support::Process(check_all).finish(support::tool_timeout);
  if (exit.succeeded()) return "";
  return "\nThe optimised library fails on an input that passed under the sanitizers.\n" +
         exit.out.substr(exit.out.rfind('\n', exit.out.size() - 2) + 1);
}

// A reproducer's name starts with its target's, and a corpus file's folder has that name.
std::vector<Target> targets_for(const fs::path& file, const std::vector<Target>& all) {
  for (const Target& target : all) {
    if (file.filename().string().starts_with(target.name + "-") ||
        fs::absolute(file).parent_path().filename() == target.name)
      return {target};
  }
  return all;
}

}  // namespace

std::string status_text(const Target& target, const Status& status, const std::string& finding) {
  const std::size_t seeds = target.seeds == target.corpus ? 0 : files_in(target.seeds).size();
  return fmt::format("{:<8} {:>9} runs {:>6} edges covered {:>5} inputs in the corpus  {}\n{}",
                     support::printable(target.name), status.runs, status.edges,
                     seeds + files_in(target.corpus).size(), finding.empty() ? "ok" : "FAILED",
                     finding);
}

int fuzz_command(const Workspace& workspace, const Campaign& campaign) {
  const std::vector<Target> targets = workspace.targets(campaign.targets);
  // The kernels are the hardest code, so `solve` has twice the time of the others together.
  const auto others = std::ssize(targets) - std::ranges::count(targets, "solve", &Target::name);
  const double parts = others == 0 ? 2 : others < std::ssize(targets) ? 3 : 1;
  std::string text;
  bool found = false;
  for (Target target : targets) {
    const support::ScratchFolder nothing;
    if (campaign.from_nothing) target.seeds = target.corpus = nothing.path();
    const bool solve = target.name == "solve";
    const double share = solve ? 2 : 1 / static_cast<double>(others);
    Tally tally =
        fuzz_on_all_cores(target, workspace.folder("findings"), campaign.seconds * share / parts);
    if (solve && tally.finding.empty()) tally.finding = replay_on_shipped_code(target);
    text += status_text(target, tally.status, tally.finding);
    found |= !tally.finding.empty();
  }
  return conclude(campaign, text, found);
}

int conclude(const Campaign& campaign, const std::string& text, bool found) {
  support::write_stdout(text);
  support::write_summary(campaign.markdown_file,
                         found ? "Fuzzing: a finding" : "Fuzzing: nothing found", text);
  return found ? support::exit_finding : support::exit_ok;
}

int replay_command(const Workspace& workspace, const std::vector<std::string>& files) {
  for (const std::string& file : files) support::open_file(file);
  const std::vector<Target> targets = workspace.targets({});
  int status = support::exit_ok;
  for (const std::string& file : files) {
    for (const Target& target : targets_for(file, targets)) {
      const support::Exit exit = replay(target, file);
      support::write_stdout(fmt::format("{}: {} {}\n", support::printable(file), target.name,
                                        exit.succeeded() ? "ok" : "FAILED"));
      if (exit.succeeded()) continue;
      support::write_stdout("\n" + describe_finding(target, file, exit.err));
      status = support::exit_finding;
    }
  }
  return status;
}

}  // namespace friends4::fuzz
