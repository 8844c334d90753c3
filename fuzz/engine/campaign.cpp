#include "campaign.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <csignal>
#include <future>
#include <utility>

#include "core/support/terminal.hpp"
#include "corpus.hpp"

namespace friends4::fuzz {
namespace {

using support::Clock;
using support::Seconds;

/// What one libFuzzer process did.
struct JobEnd {
  fs::path artifact;  // It saves the input on which it fails here.
  Status status = {};
  std::optional<support::Exit> failure = {};
};

// This stays under a container's limit, so that libFuzzer saves the input before the kernel kills.
long megabytes_for_a_job(int jobs) {
  long bytes = 0;
  const bool is_limited = static_cast<bool>(std::ifstream("/sys/fs/cgroup/memory.max") >> bytes);
  return is_limited ? std::clamp((bytes >> 20) * 4 / 5 / jobs, 256L, 2048L) : 2048;
}

/// One fuzzer's part of a campaign. Its jobs all stop at a failure, and start again if there is a
/// reason to go on.
struct Search {
  static constexpr double grace = 0.15;  // A job gets these seconds to end by itself.
  static constexpr double least_time_to_start = 0.25;

  double seconds;
  const Fuzzer& fuzzer;
  const Campaign& campaign;
  Findings& findings;

  Clock::time_point start = Clock::now();
  WorkingCorpus corpus{fuzzer, !campaign.from_nothing && fuzzer.uses_stored_inputs};
  support::ScratchFolder scratch = {};
  support::Progress progress = {};
  std::atomic<bool> any_failed = false;
  double seconds_to_mutate = 0;  // With less time left, a job that is not mutating is stopped.
  int jobs_started = 0;
  bool isolates = false;  // Whether each input runs in a new process.
  Tally tally{.name = fuzzer.title.empty() ? fuzzer.name : fuzzer.title, .builds = fuzzer.builds};

  Tally run() {
    for (const fs::path& file : corpus.damaged)
      tally.warnings.insert(fs::proximate(file).string() + " is damaged, and was left out.");
    const std::size_t inputs_before = corpus.size();
    note_trouble_in([&] {
      replay_whole_inputs();
      while (may_go_on() && run_jobs()) continue;
    });
    note_trouble_in([&] { corpus.save(); });
    if (tally.trouble.empty() && !tally.status.is_mutating && may_go_on())
      tally.trouble = "its time went on the seeds, and nothing new was tried. Raise --seconds";
    tally.inputs = corpus.size();
    tally.new_inputs = tally.inputs - std::min(inputs_before, tally.inputs);
    tally.seconds = support::seconds_since(start);
    return tally;
  }

  void note_trouble_in(const std::function<void()>& work) {
    try {
      work();
    } catch (const support::Interrupted&) {
      tally.trouble = "it was interrupted";
    } catch (const std::runtime_error& error) {
      tally.trouble = error.what();
    }
  }

  // Runs the saved reproducers, since the search might not find a known fault again, and the inputs
  // that are over its limit on length.
  void replay_whole_inputs() {
    Files files = files_in(findings.workspace.state() / "findings");
    std::erase_if(files, [&](const fs::path& file) {
      const bool is_own = file.filename().string().starts_with(fuzzer.name + '-');
      return campaign.from_nothing || !is_own || file.extension() == ".txt";
    });
    std::ranges::copy(corpus.too_long, back_inserter(files));
    for (const fs::path& file : files) {
      if (seconds_left() <= 0) return;
      const std::optional<std::string> input = read_if_there(file);
      if (!input) continue;
      support::write_file(scratch / "whole", *input);
      if (const auto failure = fuzzer.replay(scratch / "whole"))
        record(scratch / "whole", *failure);
    }
  }

  // Runs the jobs until one fails or the time is up. Returns whether to start them again.
  bool run_jobs() {
    any_failed = false;
    // While the corpus can be thinned out, replaying it gets half of the time. Seeds may take all.
    seconds_to_mutate = corpus.can_thin_out() ? seconds_left() / 2 : -least_time_to_start;
    std::vector<std::future<JobEnd>> jobs(campaign.jobs);
    for (std::future<JobEnd>& job : jobs)
      job = std::async(std::launch::async, &Search::run_job, this, jobs_started++);
    for (auto saved = Clock::now(); const std::future<JobEnd>& job : jobs) {
      while (job.wait_for(std::chrono::milliseconds(200)) != std::future_status::ready) {
        progress.show(1 - seconds_left() / seconds, fuzzer.name);
        if (Clock::now() - saved < std::chrono::minutes(1)) continue;
        note_trouble_in([&] { corpus.save(); });
        saved = Clock::now();
      }
    }
    const bool was_isolated = isolates;
    for (std::future<JobEnd>& job : jobs) take_in(job.get(), was_isolated);
    support::throw_if_interrupted();
    // A search that starts again in isolation has shown nothing yet, so it gets a little more time.
    if (isolates != was_isolated) seconds += std::max(0.0, 2 - seconds_left());
    if (any_failed) return seconds_left() > 0;
    if (tally.status.is_mutating || !corpus.can_thin_out()) return false;
    corpus.thin_out();
    seconds += std::max(0.0, 0.5 - seconds_left());
    tally.warnings.insert("There was time for only a part of the corpus of " + fuzzer.name + ".");
    return true;
  }

  [[nodiscard]] support::Command job_command(int number, const fs::path& artifact) const {
    // libFuzzer counts whole seconds, and runs on into the next one.
    Strings arguments{
        fmt::format("-max_total_time={}", std::max(std::lround(seconds_left()) - 1, 1L)),
        fmt::format("-seed={}", campaign.seed + number),
        fmt::format("-rss_limit_mb={}", megabytes_for_a_job(campaign.jobs)),
        "-print_final_stats=1",
        "-print_funcs=0",
        "-exact_artifact_path=" + artifact.string()};
    // A lower timeout catches a stored input that hangs before the corpus is thinned out.
    // `record` then runs that input alone, with the usual timeout.
    if (seconds_to_mutate > 0 && seconds_to_mutate < 20)
      arguments.push_back(fmt::format("-timeout={:.0f}", std::ceil(seconds_to_mutate / 2)));
    std::ranges::copy(corpus.arguments(), back_inserter(arguments));
    support::Command command = fuzzer.command(arguments);
    if (isolates) command.environment[fuzzer.isolation_variable] = artifact;
    // On SIGUSR1 libFuzzer finishes its input before it exits, so a hang is still caught. Its
    // -stop_file would slow every run.
    command.arguments.insert(command.arguments.begin(),
                             {"timeout", "--foreground", "--preserve-status", "--signal=USR1",
                              fmt::format("{:.2f}", std::max(seconds_left(), 0.0) + grace)});
    return command;
  }

  JobEnd run_job(int number) {
    JobEnd end{scratch / std::to_string(number)};
    const auto read_log = [&](std::string_view log) {
      const Status latest = read_status(log);
      end.status.runs = std::max(end.status.runs, latest.runs);
      end.status.edges = std::max(end.status.edges, latest.edges);
      end.status.is_mutating |= latest.is_mutating && seconds_left() > 0;
    };
    std::size_t seen = 0;
    const auto watch = [&](const support::Exit& so_far) {
      // This reads from a line before the new output, or from the start if the log has been cut.
      constexpr std::size_t a_line = 200;
      seen = seen <= so_far.err.size() ? seen - std::min(seen, a_line) : 0;
      read_log(std::string_view(so_far.err).substr(std::exchange(seen, so_far.err.size())));
      // While it runs the stored inputs, libFuzzer heeds neither its time limit nor SIGUSR1.
      const bool is_late = !end.status.is_mutating && seconds_left() < seconds_to_mutate;
      if (any_failed || is_late) throw support::Interrupted{};
    };
    try {
      const support::Exit exit = support::Process(job_command(number, end.artifact))
                                     .finish(support::tool_timeout + Seconds(seconds), watch);
      read_log(exit.err);
      // libFuzzer prints its figures at the end, unless the target has called _exit.
      const bool ran_to_the_end = exit.succeeded() && exit.err.find("stat::") != std::string::npos;
      const bool never_started = exit.code == 128 + SIGUSR1;
      if (!ran_to_the_end && !never_started) end.failure = exit;
      if (end.failure) any_failed = true;
    } catch (const support::Interrupted&) {
      // The user or `watch` has stopped the job. Its status so far still counts.
    }
    return end;
  }

  // Adds a job's figures to the tally, and deals with its failure.
  void take_in(const JobEnd& end, bool was_isolated) {
    tally.status.runs += end.status.runs;
    tally.status.edges = std::max(tally.status.edges, end.status.edges);
    tally.status.is_mutating |= end.status.is_mutating;
    if (!end.failure) return;
    const bool has_input = exists(end.artifact);
    const bool can_isolate = !fuzzer.isolation_variable.empty() && !was_isolated;
    if (can_isolate && !(has_input && fuzzer.replay(end.artifact))) {
      isolates = true;  // Globals that earlier inputs have changed may be to blame.
      return;
    }
    if (!has_input) return record_without_input(*end.failure);
    record(end.artifact, fuzzer.failure_of(*end.failure));
  }

  void record(const fs::path& input, const Failure& failure) {
    corpus.set_aside(support::read_file(input));
    if (failure.cause.starts_with("timeout") && !fuzzer.replay(input)) {
      tally.warnings.emplace(
          "An input was slow, but passed when it ran alone. The machine may have been paused.");
      return;
    }
    const auto began = Clock::now();
    const Finding& finding = findings.add(fuzzer, input, failure);
    tally.causes.insert(finding.cause);
    if (finding.times == 1) start += Clock::now() - began;  // Minimising is not counted.
  }

  void record_without_input(const support::Exit& exit) {
    const Failure failure = fuzzer.failure_of(exit);
    Finding finding{failure.cause, fuzzer.name, "The fuzzer names no input.\n" + failure.report};
    if (exit.code % 128 == SIGKILL) {
      finding.cause = "killed, probably for want of memory";
      finding.report =
          "The system killed the fuzzer before it could save the input. To get that, set a limit "
          "below the machine's memory, such as -- -rss_limit_mb=512.\n";
    }
    if (finding.cause.empty())
      throw std::runtime_error("it " + exit.describe() + ", and names no input:\n" +
                               failure.report);
    tally.causes.insert(findings.count(finding).cause);
  }

  [[nodiscard]] bool may_go_on() const { return campaign.keep_going || tally.causes.empty(); }
  [[nodiscard]] double seconds_left() const { return seconds - support::seconds_since(start); }
};

}  // namespace

Tally fuzz_for(double seconds, const Fuzzer& fuzzer, const Campaign& campaign, Findings& findings) {
  return Search{seconds, fuzzer, campaign, findings}.run();
}

}  // namespace friends4::fuzz
