// friends4 fuzz and friends4 fuzz replay.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <future>

#include "board_bytes.hpp"
#include "core/support/ending.hpp"
#include "core/support/files.hpp"
#include "core/support/installation.hpp"
#include "core/support/process/cores.hpp"
#include "core/support/quoting.hpp"
#include "core/support/terminal.hpp"
#include "libfuzzer_log.hpp"
#include "props/answers.hpp"
#include "workspace.hpp"

namespace friends4::fuzz {
namespace {

namespace fs = std::filesystem;

struct Tally {
  Status status;
  std::optional<support::Exit> failure;
  fs::path finding;
};

std::string report_failure(const Target& target, const fs::path& file, const support::Exit& exit) {
  if (!fs::exists(file)) {
    return fmt::format("\nIt {} and left no input:\n{}", exit.describe(), read_failure(exit.err));
  }
  const std::string found = support::read_file(file);
  support::write_file(file, minimise(target, found));
  const support::Exit again = replay(target, file);
  const std::string report =
      describe_finding(target, file, again.succeeded() ? exit.err : again.err);
  support::write_file(file.string() + ".txt", report);
  return "\n" + report;
}

/// A target for each core, for some seconds.
struct Wave {
  std::vector<std::size_t> targets;
  double seconds = 0;
};

// The kernels are the hardest code, so `solve` has two thirds of the time.
std::vector<Wave> plan_waves(const std::vector<Target>& targets, double seconds) {
  const std::size_t cores = support::usable_cores().size();
  std::vector<std::size_t> readers;
  std::vector<Wave> waves;
  for (std::size_t index = 0; index < targets.size(); ++index) {
    if (targets[index].name != "solve") readers.push_back(index);
    if (targets[index].name == "solve")
      waves.push_back({std::vector(cores, index), targets.size() == 1 ? seconds : seconds * 2 / 3});
  }
  const std::size_t count = (readers.size() + cores - 1) / cores;
  const double rest = waves.empty() ? seconds : seconds / 3;
  for (std::size_t slot = 0; slot < count * cores; ++slot) {
    if (slot % cores == 0) waves.push_back({{}, rest / static_cast<double>(count)});
    waves.back().targets.push_back(readers[slot % readers.size()]);
  }
  return waves;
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
std::vector<std::string> targets_for(const fs::path& file, const std::vector<std::string>& all) {
  for (const std::string& name : all) {
    if (file.filename().string().starts_with(name + "-") ||
        fs::absolute(file).parent_path().filename() == name)
      return {name};
  }
  return all;
}

}  // namespace

std::string status_line(const std::string& name, const Status& status, std::size_t corpus_size,
                        bool ok) {
  return fmt::format("{:<8} {:>9} runs {:>6} edges covered {:>5} inputs in the corpus  {}\n", name,
                     status.runs, status.edges, corpus_size, ok ? "ok" : "FAILED");
}

int fuzz_command(const Workspace& workspace, const Campaign& campaign) {
  std::vector<Target> targets = workspace.targets(campaign.targets);
  const support::ScratchFolder scratch;
  for (Target& target : targets) {
    if (!campaign.from_nothing) continue;
    target.seeds = target.corpus = scratch / target.name;
    fs::create_directory(target.corpus);
  }
  // libFuzzer writes straight to the findings, so that an interrupt cannot lose one.
  fs::create_directories(workspace.state() / "findings");
  auto stamp = std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
  std::vector<Tally> tallies(targets.size());
  const auto start = support::Clock::now();
  for (const Wave& wave : plan_waves(targets, campaign.seconds)) {
    support::Progress progress;
    std::vector<std::future<Tally>> jobs;
    for (const std::size_t index : wave.targets) {
      const Target& target = targets[index];
      const fs::path finding =
          workspace.state() / "findings" / fmt::format("{}-{}", target.name, stamp++);
      const fs::path stop = scratch / (target.name + ".stop");
      // libFuzzer counts whole seconds, and runs on into the next one.
      support::Command command = target.command(
          {fmt::format("-max_total_time={}", std::max(std::lround(wave.seconds) - 1, 1L)),
           target.name == "solve" ? "-max_len=16400" : "-max_len=2048", "-print_final_stats=1",
           "-print_funcs=0", "-stop_file=" + stop.string(),
           "-exact_artifact_path=" + finding.string(), target.corpus, target.seeds});
      command.environment["ASAN_OPTIONS"] = "malloc_context_size=0";  // The replay has the stacks.
      jobs.push_back(std::async(std::launch::async, [=] {
        const support::Exit exit =
            support::run(command, support::tool_timeout + support::Seconds(wave.seconds));
        if (exit.succeeded()) return Tally{read_status(exit.err), std::nullopt, finding};
        std::ofstream(stop) << "found";
        if (fs::exists(finding))
          support::note(fmt::format("Found {}", fs::proximate(finding).string()));
        return Tally{read_status(exit.err), exit, finding};
      }));
    }
    for (std::size_t core = 0; core < jobs.size(); ++core) {
      while (jobs[core].wait_for(std::chrono::milliseconds(200)) != std::future_status::ready)
        progress.show(support::Seconds(support::Clock::now() - start).count() / campaign.seconds,
                      "fuzzing");
      const Tally job = jobs[core].get();
      Tally& tally = tallies[wave.targets[core]];
      const Status sum{tally.status.runs + job.status.runs,
                       std::max(tally.status.edges, job.status.edges)};
      if (job.failure) tally = job;
      tally.status = sum;
    }
  }

  std::string text;
  bool found = false;
  for (std::size_t index = 0; index < targets.size(); ++index) {
    const Target& target = targets[index];
    const Tally& tally = tallies[index];
    const std::string finding = tally.failure
                                    ? report_failure(target, tally.finding, *tally.failure)
                                : target.name == "solve" ? replay_on_shipped_code(target)
                                                         : "";
    const std::size_t seeds = campaign.from_nothing ? 0 : files_in(target.seeds).size();
    text += status_line(target.name, tally.status, seeds + files_in(target.corpus).size(),
                        finding.empty()) +
            finding;
    found |= !finding.empty();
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
    const std::vector<std::string> names = targets_for(file, workspace.target_names());
    for (const Target& target : targets) {
      if (std::ranges::count(names, target.name) == 0) continue;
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
