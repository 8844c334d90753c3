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
class Search {
 public:
  Search(double seconds, const Fuzzer& fuzzer, const Campaign& campaign, Findings& findings)
      : seconds_(seconds), fuzzer_(fuzzer), campaign_(campaign), findings_(findings) {}

  Tally run() {
    for (const fs::path& file : corpus_.damaged)
      tally_.warnings.insert(fs::proximate(file).string() + " is damaged, and was left out.");
    const std::size_t inputs_before = corpus_.size();
    note_trouble_in([&] {
      replay_whole_inputs();
      while (may_go_on() && run_jobs()) continue;
    });
    note_trouble_in([&] { corpus_.save(); });
    if (tally_.trouble.empty() && !tally_.status.is_mutating && may_go_on())
      tally_.trouble = "its time went on the seeds, and nothing new was tried. Raise --seconds";
    tally_.inputs = corpus_.size();
    tally_.new_inputs = tally_.inputs - std::min(inputs_before, tally_.inputs);
    tally_.seconds = support::seconds_since(start_);
    return tally_;
  }

 private:
  void note_trouble_in(const std::function<void()>& work) {
    try {
      work();
    } catch (const support::Interrupted&) {
      tally_.trouble = "it was interrupted";
    } catch (const std::runtime_error& error) {
      tally_.trouble = error.what();
    }
  }

  // Runs the saved reproducers, since the search might not find a known fault again, and the inputs
  // that are over its limit on length.
  void replay_whole_inputs() {
    Files files = campaign_.from_nothing ? Files() : findings_.reproducers_of(fuzzer_);
    std::ranges::copy(corpus_.too_long, back_inserter(files));
    for (const fs::path& file : files) {
      if (seconds_left() <= 0) return;
      const std::optional<std::string> input = read_if_there(file);
      if (!input) continue;
      support::write_file(scratch_ / "whole", *input);
      if (const auto failure = fuzzer_.replay(scratch_ / "whole"))
        record(scratch_ / "whole", *failure);
    }
  }

  // Runs the jobs until one fails or the time is up. Returns whether to start them again.
  bool run_jobs() {
    any_failed_ = false;
    // While the corpus can be thinned out, replaying it gets half of the time. Seeds may take all.
    seconds_to_mutate_ = corpus_.can_thin_out() ? seconds_left() / 2 : -least_time_to_start;
    std::vector<std::future<JobEnd>> jobs(campaign_.jobs);
    for (std::future<JobEnd>& job : jobs)
      job = std::async(std::launch::async, &Search::run_job, this, jobs_started_++);
    for (auto saved = Clock::now(); const std::future<JobEnd>& job : jobs) {
      while (job.wait_for(std::chrono::milliseconds(200)) != std::future_status::ready) {
        progress_.show(1 - seconds_left() / seconds_, fuzzer_.name);
        if (Clock::now() - saved < std::chrono::minutes(1)) continue;
        note_trouble_in([&] { corpus_.save(); });
        saved = Clock::now();
      }
    }
    const bool was_isolated = isolates_;
    for (std::future<JobEnd>& job : jobs) take_in(job.get(), was_isolated);
    support::throw_if_interrupted();
    // A search that starts again in isolation has shown nothing yet, so it gets a little more time.
    if (isolates_ != was_isolated) seconds_ += std::max(0.0, 2 - seconds_left());
    if (any_failed_) return seconds_left() > 0;
    if (tally_.status.is_mutating || !corpus_.can_thin_out()) return false;
    corpus_.thin_out();
    seconds_ += std::max(0.0, 0.5 - seconds_left());
    tally_.warnings.insert("There was time for only a part of the corpus of " + fuzzer_.name + ".");
    return true;
  }

  [[nodiscard]] support::Command job_command(int number, const fs::path& artifact) const {
    // libFuzzer counts whole seconds, and runs on into the next one.
    Strings arguments{
        fmt::format("-max_total_time={}", std::max(std::lround(seconds_left()) - 1, 1L)),
        fmt::format("-seed={}", campaign_.seed + number),
        fmt::format("-rss_limit_mb={}", megabytes_for_a_job(campaign_.jobs)),
        "-print_final_stats=1",
        "-print_funcs=0",
        "-exact_artifact_path=" + artifact.string()};
    // A lower timeout catches a stored input that hangs before the corpus is thinned out.
    // `record` then runs that input alone, with the usual timeout.
    if (seconds_to_mutate_ > 0 && seconds_to_mutate_ < 20)
      arguments.push_back(fmt::format("-timeout={:.0f}", std::ceil(seconds_to_mutate_ / 2)));
    std::ranges::copy(corpus_.arguments(), back_inserter(arguments));
    support::Command command = fuzzer_.command(arguments);
    if (isolates_) command.environment[fuzzer_.isolation_variable] = artifact;
    // On SIGUSR1 libFuzzer finishes its input before it exits, so a hang is still caught. Its
    // -stop_file would slow every run.
    command.arguments.insert(command.arguments.begin(),
                             {"timeout", "--foreground", "--preserve-status", "--signal=USR1",
                              fmt::format("{:.2f}", std::max(seconds_left(), 0.0) + grace)});
    return command;
  }

  JobEnd run_job(int number) {
    struct StopJob {};  // `watch` throws this, and the unwinding ends the process.
    JobEnd end{scratch_ / std::to_string(number)};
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
      const bool is_late = !end.status.is_mutating && seconds_left() < seconds_to_mutate_;
      if (any_failed_ || is_late) throw StopJob();
    };
    try {
      const support::Exit exit = support::Process(job_command(number, end.artifact))
                                     .finish(support::tool_timeout + Seconds(seconds_), watch);
      read_log(exit.err);
      // libFuzzer prints its figures at the end, unless the target has called _exit.
      const bool ran_to_the_end = exit.succeeded() && exit.err.find("stat::") != std::string::npos;
      const bool never_started = exit.code == 128 + SIGUSR1;
      if (!ran_to_the_end && !never_started) end.failure = exit;
      if (end.failure) any_failed_ = true;
    } catch (const StopJob&) {
      // The job's status so far still counts.
    } catch (const support::Interrupted&) {
      // `run_jobs` throws this again, after it has added up the statuses.
    }
    return end;
  }

  // Adds a job's figures to the tally, and deals with its failure.
  void take_in(const JobEnd& end, bool was_isolated) {
    tally_.status.runs += end.status.runs;
    tally_.status.edges = std::max(tally_.status.edges, end.status.edges);
    tally_.status.is_mutating |= end.status.is_mutating;
    if (!end.failure) return;
    const bool has_input = exists(end.artifact);
    const bool can_isolate = !fuzzer_.isolation_variable.empty() && !was_isolated;
    if (can_isolate && !(has_input && fuzzer_.replay(end.artifact))) {
      isolates_ = true;  // Globals that earlier inputs have changed may be to blame.
      return;
    }
    if (!has_input) return record_without_input(*end.failure);
    record(end.artifact, fuzzer_.failure_of(*end.failure));
  }

  void record(const fs::path& input, const Failure& failure) {
    corpus_.set_aside(support::read_file(input));
    if (failure.cause.starts_with("timeout") && !fuzzer_.replay(input)) {
      tally_.warnings.emplace(
          "An input was slow, but passed when it ran alone. The machine may have been paused.");
      return;
    }
    const auto began = Clock::now();
    const Finding& finding = findings_.add(fuzzer_, input, failure);
    tally_.causes.insert(finding.cause);
    if (finding.times == 1) start_ += Clock::now() - began;  // Minimising is not counted.
  }

  void record_without_input(const support::Exit& exit) {
    const Failure failure = fuzzer_.failure_of(exit);
    Finding finding{failure.cause, fuzzer_.name, "The fuzzer names no input.\n" + failure.report};
    if (exit.code % 128 == SIGKILL) {
      finding.cause = "killed, probably for want of memory";
      finding.report =
          "The system killed the fuzzer before it could save the input. To get that, set a limit "
          "below the machine's memory, such as -- -rss_limit_mb=512.\n";
    }
    if (finding.cause == unreported_cause)
      throw std::runtime_error("it " + exit.describe() + ", and names no input:\n" +
                               failure.report);
    tally_.causes.insert(findings_.count(finding).cause);
  }

  [[nodiscard]] bool may_go_on() const { return campaign_.keep_going || tally_.causes.empty(); }
  [[nodiscard]] double seconds_left() const { return seconds_ - support::seconds_since(start_); }

  static constexpr double grace = 0.15;  // A job gets these seconds to end by itself.
  static constexpr double least_time_to_start = 0.25;

  double seconds_;
  const Fuzzer& fuzzer_;
  const Campaign& campaign_;
  Findings& findings_;
  Clock::time_point start_ = Clock::now();
  WorkingCorpus corpus_{fuzzer_, !campaign_.from_nothing && fuzzer_.uses_stored_inputs};
  support::ScratchFolder scratch_;
  support::Progress progress_;
  std::atomic<bool> any_failed_ = false;
  double seconds_to_mutate_ = 0;  // With less time left, a job that is not mutating is stopped.
  int jobs_started_ = 0;
  bool isolates_ = false;  // Whether each input runs in a new process.
  Tally tally_{.name = fuzzer_.title.empty() ? fuzzer_.name : fuzzer_.title,
               .builds = fuzzer_.builds};
};

}  // namespace

Tally fuzz_for(double seconds, const Fuzzer& fuzzer, const Campaign& campaign, Findings& findings) {
  return Search(seconds, fuzzer, campaign, findings).run();
}

}  // namespace friends4::fuzz
