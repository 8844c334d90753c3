#include "campaign.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <csignal>
#include <future>

#include "core/support/terminal.hpp"
#include "corpus.hpp"

namespace friends4::fuzz {
namespace {

using support::Clock;

struct JobResult {
  fs::path artifact;  // Where libFuzzer saves the input on which it fails.
  Status status = {};
  std::optional<support::Exit> failure = {};
};

// In a container, the jobs share 4/5 of its memory. libFuzzer then stops at a greedy input and
// saves it, before the kernel kills the process.
long job_memory_limit_mb(int jobs) {
  long bytes = 0;
  if (!(std::ifstream("/sys/fs/cgroup/memory.max") >> bytes)) return 2048;
  return std::clamp((bytes >> 20) * 4 / 5 / jobs, 256L, 2048L);
}

/// Fuzzes one target in parallel jobs, each a libFuzzer process. A job first runs every stored
/// input, and only then starts to mutate. All jobs stop when one fails, and may then be restarted.
class Search {
 public:
  Search(double seconds, const Fuzzer& fuzzer, const Campaign& campaign, Findings& findings)
      : seconds_(seconds), fuzzer_(fuzzer), campaign_(campaign), findings_(findings) {}

  TargetResult run() {
    for (const fs::path& file : corpus_.damaged)
      result_.warnings.insert(fs::proximate(file).string() + " is damaged, and was left out.");
    const long inputs_before = corpus_.size();
    run_recording_trouble([&] {
      replay_reproducers_and_long_inputs();
      while (may_go_on() && run_jobs()) continue;
    });
    run_recording_trouble([&] { corpus_.save(); });
    if (result_.trouble.empty() && !result_.status.is_mutating && may_go_on())
      result_.trouble = "its time went on the seeds, and nothing new was tried. Raise --seconds";
    result_.inputs = inputs_before + corpus_growth_;
    result_.new_inputs = std::max(corpus_growth_, 0L);
    result_.seconds = support::seconds_since(start_);
    return result_;
  }

 private:
  void run_recording_trouble(const std::function<void()>& work) {
    try {
      work();
    } catch (const support::Interrupted&) {
      result_.trouble = "it was interrupted";
    } catch (const std::runtime_error& error) {
      result_.trouble = error.what();
    }
  }

  // Replays what the jobs could miss: earlier runs' reproducers, and inputs over the length limit.
  void replay_reproducers_and_long_inputs() {
    Files files = campaign_.from_nothing ? Files() : findings_.saved_reproducers(fuzzer_);
    std::ranges::copy(corpus_.too_long, back_inserter(files));
    for (const fs::path& file : files) {
      if (seconds_left() <= 0) return;
      const std::optional<std::string> input = read_if_there(file);
      if (!input) continue;
      const fs::path copy = scratch_ / "whole";
      support::write_file(copy, *input);
      if (const auto failure = fuzzer_.replay(copy)) record_failure(copy, *failure);
    }
  }

  // Runs the jobs until one fails or their time is up. Returns whether to start them again.
  bool run_jobs() {
    any_job_failed_ = false;
    // Half of the time is kept for mutating, so that a slow corpus can be thinned out and retried.
    // If it cannot be thinned out, the reserve is negative: the seeds may run a little overtime.
    mutating_reserve_ = corpus_.can_thin_out() ? seconds_left() / 2 : -overrun_for_seeds;
    const long size_before = corpus_.size();
    std::vector<std::future<JobResult>> jobs(campaign_.jobs);
    for (std::future<JobResult>& job : jobs)
      job = std::async(std::launch::async, &Search::run_job, this, jobs_started_++);
    show_progress_and_save_until_done(jobs);
    corpus_growth_ += corpus_.size() - size_before;
    const bool was_isolated = isolates_inputs_;
    for (std::future<JobResult>& job : jobs) add_job_result(job.get(), was_isolated);
    support::throw_if_interrupted();
    // The restart with a process for each input needs time to find the failure again.
    if (isolates_inputs_ && !was_isolated) extend_time_left_to(2);
    if (any_job_failed_) return seconds_left() > 0;
    if (result_.status.is_mutating || !corpus_.can_thin_out()) return false;
    corpus_.thin_out();  // No job got through the stored inputs in time, so try again with fewer.
    extend_time_left_to(0.5);
    result_.warnings.insert("There was time for only a part of the corpus of " + fuzzer_.name +
                            ".");
    return true;
  }

  void show_progress_and_save_until_done(const std::vector<std::future<JobResult>>& jobs) {
    for (auto last_saved = Clock::now(); const std::future<JobResult>& job : jobs) {
      while (job.wait_for(std::chrono::milliseconds(200)) != std::future_status::ready) {
        progress_.show(1 - seconds_left() / seconds_, fuzzer_.name);
        if (Clock::now() - last_saved < std::chrono::minutes(1)) continue;
        run_recording_trouble([&] { corpus_.save(); });
        last_saved = Clock::now();
      }
    }
  }

  [[nodiscard]] support::Command job_command(int number, const fs::path& artifact) const {
    // libFuzzer counts whole seconds and stops only after the limit, so it is given one less.
    Strings arguments{
        fmt::format("-max_total_time={}", std::max(std::lround(seconds_left()) - 1, 1L)),
        fmt::format("-seed={}", campaign_.seed + number),
        fmt::format("-rss_limit_mb={}", job_memory_limit_mb(campaign_.jobs)),
        "-print_final_stats=1",
        "-print_funcs=0",
        "-exact_artifact_path=" + artifact.string()};
    // A short run gets a short timeout, or a job that hangs on a stored input would be stopped as
    // merely slow, and the hang missed. `record_failure` confirms a timeout with the usual 10 s.
    if (mutating_reserve_ > 0 && mutating_reserve_ < 20)
      arguments.push_back(fmt::format("-timeout={:.0f}", std::ceil(mutating_reserve_ / 2)));
    std::ranges::copy(corpus_.arguments(), back_inserter(arguments));
    support::Command command = fuzzer_.command(arguments);
    if (isolates_inputs_) command.environment[fuzzer_.isolation_variable] = artifact;
    // `timeout` enforces the exact limit with SIGUSR1. libFuzzer then finishes its current input,
    // so a hang is still caught. Its own -stop_file would slow every run.
    const auto limit = fmt::format("{:.2f}", std::max(seconds_left(), 0.0) + overrun_to_exit);
    command.arguments.insert(
        command.arguments.begin(),
        {"timeout", "--foreground", "--preserve-status", "--signal=USR1", limit});
    return command;
  }

  // Runs one job. Stops it if another job fails, or if it is still running the stored inputs when
  // the time that is reserved for mutating begins.
  JobResult run_job(int number) {
    struct StopJob {};  // `watch` throws this, and the unwinding ends the process.
    JobResult job{.artifact = scratch_ / std::to_string(number)};
    const auto update_status = [&](std::string_view log) {
      const Status latest = read_status(log);
      job.status.runs = std::max(job.status.runs, latest.runs);
      job.status.edges = std::max(job.status.edges, latest.edges);
      job.status.is_mutating |= latest.is_mutating && seconds_left() > 0;  // Overtime is too late.
    };
    std::size_t bytes_read = 0;
    const auto watch = [&](const support::Exit& so_far) {
      const std::string_view log = so_far.err;
      if (bytes_read > log.size()) bytes_read = 0;  // The start of a long log has been discarded.
      constexpr std::size_t overlap = 200;          // The last read may have ended within a line.
      update_status(log.substr(bytes_read - std::min(bytes_read, overlap)));
      bytes_read = log.size();
      // While it runs the stored inputs, libFuzzer ignores both its time limit and SIGUSR1.
      const bool is_late = !job.status.is_mutating && seconds_left() < mutating_reserve_;
      if (any_job_failed_ || is_late) throw StopJob();
    };
    try {
      const auto limit = support::tool_timeout + support::Seconds(seconds_);
      const auto exit = support::Process(job_command(number, job.artifact)).finish(limit, watch);
      update_status(exit.err);
      // Status 0 without libFuzzer's final figures means that the target has called _exit.
      const bool ran_to_the_end = exit.succeeded() && exit.err.find("stat::") != std::string::npos;
      const bool never_started = exit.code == 128 + SIGUSR1;  // Time ran out during start-up.
      if (!ran_to_the_end && !never_started) job.failure = exit;
      if (job.failure) any_job_failed_ = true;
    } catch (const StopJob&) {
      // The job's status so far still counts.
    } catch (const support::Interrupted&) {
      // `run_jobs` throws this again, after it has added up the statuses.
    }
    return job;
  }

  // Adds the job's counts to the result. If it failed, records a finding or turns isolation on.
  void add_job_result(const JobResult& job, bool was_isolated) {
    result_.status.runs += job.status.runs;
    result_.status.edges = std::max(result_.status.edges, job.status.edges);
    result_.status.is_mutating |= job.status.is_mutating;
    if (!job.failure) return;
    const bool has_input = exists(job.artifact);
    // If no single input reproduces the failure, globals that earlier inputs changed may be to
    // blame. A target that can fork for each input then searches again in that way.
    const bool can_isolate = !fuzzer_.isolation_variable.empty() && !was_isolated;
    if (can_isolate && !(has_input && fuzzer_.replay(job.artifact).has_value())) {
      isolates_inputs_ = true;
      return;
    }
    if (!has_input) return record_failure_without_input(*job.failure);
    record_failure(job.artifact, fuzzer_.failure_of(*job.failure));
  }

  // Takes the input out of the search and makes it a finding. A one-off timeout is only a warning.
  void record_failure(const fs::path& input, const Failure& failure) {
    corpus_.set_aside(support::read_file(input));
    if (failure.cause.starts_with("timeout") && !fuzzer_.replay(input).has_value()) {
      result_.warnings.emplace(
          "An input was slow, but passed when it ran alone. The machine may have been paused.");
      return;
    }
    const auto began = Clock::now();
    const Finding& finding = findings_.add_failure(fuzzer_, input, failure);
    result_.causes.insert(finding.cause);
    if (finding.times == 1) start_ += Clock::now() - began;  // Refunds the time to minimise.
  }

  // Makes a finding of a job that died without saving an input. Throws if nothing shows the cause.
  void record_failure_without_input(const support::Exit& exit) {
    const Failure failure = fuzzer_.failure_of(exit);
    Finding finding{failure.cause, fuzzer_.name, "The fuzzer names no input.\n" + failure.report};
    if (exit.code % 128 == SIGKILL) {  // `timeout` reports a signal as 128 plus its number.
      finding.cause = "killed, probably for want of memory";
      finding.report =
          "The system killed the fuzzer before it could save the input. To get that, set a limit "
          "below the machine's memory, such as -- -rss_limit_mb=512.\n";
    }
    if (finding.cause == unreported_cause)
      throw std::runtime_error("it " + exit.describe() + ", and names no input:\n" +
                               failure.report);
    result_.causes.insert(findings_.add_or_count(finding).cause);
  }

  [[nodiscard]] bool may_go_on() const { return campaign_.keep_going || result_.causes.empty(); }
  [[nodiscard]] double seconds_left() const { return seconds_ - support::seconds_since(start_); }
  void extend_time_left_to(double least) { seconds_ += std::max(0.0, least - seconds_left()); }

  // Seconds past the time limit: for a job to end by itself, and for it to get through the seeds.
  static constexpr double overrun_to_exit = 0.15;
  static constexpr double overrun_for_seeds = 0.25;

  double seconds_;
  const Fuzzer& fuzzer_;
  const Campaign& campaign_;
  Findings& findings_;
  Clock::time_point start_ = Clock::now();
  WorkingCorpus corpus_{fuzzer_, !campaign_.from_nothing && fuzzer_.uses_stored_inputs};
  support::ScratchFolder scratch_;
  support::Progress progress_;
  std::atomic<bool> any_job_failed_ = false;
  double mutating_reserve_ = 0;  // A job must be mutating when only this much is left.
  long corpus_growth_ = 0;       // By the jobs alone: an input that is set aside is still stored.
  int jobs_started_ = 0;
  bool isolates_inputs_ = false;  // Whether each input runs in a new process.
  TargetResult result_{.name = fuzzer_.title.empty() ? fuzzer_.name : fuzzer_.title,
                       .instruction_sets = fuzzer_.instruction_sets};
};

}  // namespace

TargetResult fuzz_for(double seconds, const Fuzzer& fuzzer, const Campaign& campaign,
                      Findings& findings) {
  return Search(seconds, fuzzer, campaign, findings).run();
}

}  // namespace friends4::fuzz
