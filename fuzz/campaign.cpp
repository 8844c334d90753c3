// friends4 fuzz and friends4 fuzz replay.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <future>

#include "core/support/ending.hpp"
#include "core/support/files.hpp"
#include "core/support/process/cores.hpp"
#include "core/support/quoting.hpp"
#include "core/support/terminal.hpp"
#include "libfuzzer_log.hpp"
#include "workspace.hpp"

namespace friends4::fuzz {
namespace {

namespace fs = std::filesystem;

struct Tally {
  Status status;
  std::optional<support::Exit> failure;
};

void report_failure(const Target& target, const fs::path& file, const support::Exit& exit) {
  if (!fs::exists(file)) {
    support::write_stdout(
        fmt::format("\nIt {} and left no input:\n{}", exit.describe(), read_failure(exit.err)));
    return;
  }
  const std::string found = support::read_file(file);
  support::write_file(file, minimise(target, found));
  const support::Exit again = replay(target, file);
  const std::string report =
      describe_finding(target, file, again.succeeded() ? exit.err : again.err);
  support::write_file(file.string() + ".txt", report);
  support::write_stdout("\n" + report);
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

int fuzz_command(const Workspace& workspace, const std::vector<std::string>& names,
                 double seconds) {
  const std::vector<Target> targets = workspace.targets(names);
  const std::size_t cores = support::usable_cores().size();
  const std::size_t waves = (targets.size() + cores - 1) / cores;
  // libFuzzer counts whole seconds, and runs on into the next one.
  const long wave_seconds = std::max(std::lround(seconds / static_cast<double>(waves)) - 1, 1L);

  // libFuzzer writes straight to the findings, so that an interrupt cannot lose one.
  fs::create_directories(workspace.state() / "findings");
  const auto stamp =
      std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
  const auto finding_of = [&](const Target& target) {
    return workspace.state() / "findings" / fmt::format("{}-{}", target.name, stamp);
  };
  std::vector<Tally> tallies(targets.size());
  const auto start = support::Clock::now();
  for (std::size_t wave = 0; wave < waves; ++wave) {
    support::Progress progress;
    std::vector<std::future<support::Exit>> jobs;
    for (std::size_t core = 0; core < cores; ++core) {
      const Target& target = targets[(wave * cores + core) % targets.size()];
      const support::Command command = target.command(
          {fmt::format("-max_total_time={}", wave_seconds), "-max_len=2048", "-print_final_stats=1",
           "-print_funcs=0", "-exact_artifact_path=" + finding_of(target).string(), target.corpus,
           target.seeds});
      jobs.push_back(std::async(std::launch::async, [=, file = finding_of(target)] {
        support::Exit exit =
            support::run(command, support::tool_timeout + support::Seconds(seconds));
        if (fs::exists(file)) support::note(fmt::format("Found {}", fs::proximate(file).string()));
        return exit;
      }));
    }
    for (std::size_t core = 0; core < cores; ++core) {
      while (jobs[core].wait_for(std::chrono::milliseconds(200)) != std::future_status::ready) {
        progress.show(support::Seconds(support::Clock::now() - start).count() / seconds, "fuzzing");
      }
      const support::Exit exit = jobs[core].get();
      const Status status = read_status(exit.err);
      Tally& tally = tallies[(wave * cores + core) % targets.size()];
      tally.status = {tally.status.runs + status.runs, std::max(tally.status.edges, status.edges)};
      if (!exit.succeeded()) tally.failure = exit;
    }
  }

  int status = support::exit_ok;
  for (std::size_t index = 0; index < targets.size(); ++index) {
    const Target& target = targets[index];
    const Tally& tally = tallies[index];
    const std::size_t corpus_size = files_in(target.seeds).size() + files_in(target.corpus).size();
    support::write_stdout(status_line(target.name, tally.status, corpus_size, !tally.failure));
    if (!tally.failure) continue;
    report_failure(target, finding_of(target), *tally.failure);
    status = support::exit_finding;
  }
  return status;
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
