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

namespace fs = std::filesystem;
using support::Clock;
using support::Seconds;

/// How one libFuzzer process ended.
struct JobEnd {
  fs::path artifact;  // Where it leaves the input on which it fails.
  Status status = {};
  bool is_past_corpus = false;  // In time to mutate.
  std::optional<support::Exit> failure = {};
};

// Under a container's limit, so that libFuzzer saves the input before the kernel kills it.
long memory_for_a_job(int jobs) {
  long bytes = 0;
  const bool is_limited = static_cast<bool>(std::ifstream("/sys/fs/cgroup/memory.max") >> bytes);
  return is_limited ? std::clamp((bytes >> 20) * 4 / 5 / jobs, 256L, 2048L) : 2048;
}

/// One fuzzer's part of a campaign. Its jobs all stop at a failure, and start again if there is a
/// reason to go on.
class Search {
 public:
  Search(double seconds, const Fuzzer& fuzzer, const Campaign& campaign, Findings& findings)
      : fuzzer_(fuzzer),
        campaign_(campaign),
        findings_(findings),
        seconds_(seconds),
        corpus_(fuzzer, !campaign.from_nothing && fuzzer.uses_stored_inputs) {}

  Tally run() {
    for (const fs::path& file : corpus_.damaged())
      tally_.warnings.insert(fs::proximate(file).string() + " is damaged, and was left out.");
    const std::size_t inputs_before = corpus_.size();
    note_trouble_in([&] {
      replay_whole_inputs();
      while ((campaign_.keep_going || tally_.causes.empty()) && run_jobs()) continue;
    });
    note_trouble_in([&] { corpus_.save(); });
    if (tally_.trouble.empty() && !has_mutated_ && (campaign_.keep_going || tally_.causes.empty()))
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
    std::ranges::copy(corpus_.too_long(), back_inserter(files));
    for (const fs::path& file : files) {
      if (seconds_left() <= 0) return;
      const std::optional<std::string> input = read_if_there(file);
      if (!input) continue;
      support::write_file(scratch_ / "whole", *input);
      const support::Exit exit = fuzzer_.replay(scratch_ / "whole");
      if (!exit.succeeded()) record_failure(scratch_ / "whole", exit);
    }
  }

  /// Whether to start them again.
  bool run_jobs() {
    any_failed_ = false;
    // While the corpus can be thinned out, replaying it gets half of the time. Seeds may take all.
    seconds_to_mutate_ = corpus_.can_thin_out() ? seconds_left() / 2 : -least_time_to_start;
    std::vector<std::future<JobEnd>> jobs(campaign_.jobs);
    for (std::future<JobEnd>& job : jobs)
      job = std::async(std::launch::async, &Search::run_job, this, started_++);
    for (auto saved = Clock::now(); const std::future<JobEnd>& job : jobs) {
      while (job.wait_for(std::chrono::milliseconds(200)) != std::future_status::ready) {
        progress_.show(1 - seconds_left() / seconds_, fuzzer_.name);
        if (Clock::now() - saved < std::chrono::minutes(1)) continue;
        note_trouble_in([&] { corpus_.save(); });
        saved = Clock::now();
      }
    }
    const bool was_isolated = isolates_;
    for (std::future<JobEnd>& job : jobs) {
      const JobEnd end = job.get();
      tally_.status = {tally_.status.runs + end.status.runs,
                       std::max(tally_.status.edges, end.status.edges)};
      has_mutated_ |= end.is_past_corpus;
      if (!end.failure) continue;
      // Globals that earlier inputs have changed may be to blame.
      if (!fuzzer_.isolation_variable.empty() && !was_isolated && !fails_alone(end.artifact)) {
        isolates_ = true;
      } else {
        record_failure(end.artifact, *end.failure);
      }
    }
    support::throw_if_interrupted();
    // A search that those globals cut short has shown nothing yet, so it gets a little more time.
    if (isolates_ != was_isolated) seconds_ += std::max(0.0, 2 - seconds_left());
    if (!any_failed_ && !has_mutated_ && corpus_.can_thin_out()) {
      corpus_.thin_out();
      seconds_ += std::max(0.0, 0.5 - seconds_left());
      tally_.warnings.insert("There was time for only a part of the corpus of " + fuzzer_.name +
                             ".");
      return true;
    }
    return any_failed_ && seconds_left() > 0;
  }

  [[nodiscard]] support::Command job_command(int number, const fs::path& artifact) const {
    // libFuzzer counts whole seconds, and runs on into the next one.
    std::vector<std::string> arguments{
        fmt::format("-max_total_time={}", std::max(std::lround(seconds_left()) - 1, 1L)),
        fmt::format("-seed={}", campaign_.seed + number),
        fmt::format("-rss_limit_mb={}", memory_for_a_job(campaign_.jobs)),
        "-print_final_stats=1",
        "-print_funcs=0",
        "-exact_artifact_path=" + artifact.string()};
    // A lower timeout catches a stored input that hangs before the corpus is thinned out.
    // record_failure then runs that input alone, with the usual timeout.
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
    struct Stop {};
    JobEnd end{scratch_ / std::to_string(number)};
    const auto read_log = [&](std::string_view log) {
      const Status latest = read_status(log);
      end.status = {std::max(end.status.runs, latest.runs),
                    std::max(end.status.edges, latest.edges)};
      end.is_past_corpus |= latest.is_past_corpus && seconds_left() > 0;
    };
    std::size_t seen = 0;
    const auto watch = [&](const support::Exit& so_far) {
      constexpr std::size_t a_line = 200;
      seen = seen <= so_far.err.size() ? seen - std::min(seen, a_line) : 0;
      read_log(std::string_view(so_far.err).substr(std::exchange(seen, so_far.err.size())));
      // While it runs the stored inputs, libFuzzer heeds neither its time nor that signal.
      if (any_failed_ || (!end.is_past_corpus && seconds_left() < seconds_to_mutate_)) throw Stop();
    };
    try {
      const support::Exit exit = support::Process(job_command(number, end.artifact))
                                     .finish(support::tool_timeout + Seconds(seconds_), watch);
      read_log(exit.err);
      // libFuzzer prints its figures at any end but a call of _exit.
      const bool ran_to_the_end = exit.succeeded() && exit.err.find("stat::") != std::string::npos;
      const bool never_started = exit.code == 128 + SIGUSR1;
      if (!ran_to_the_end && !never_started) end.failure = exit;
      if (end.failure) any_failed_ = true;
    } catch (const Stop&) {
      return end;
    } catch (const support::Interrupted&) {
      return end;
    }
    return end;
  }

  [[nodiscard]] bool fails_alone(const fs::path& input) const {
    return fs::exists(input) && !fuzzer_.replay(input).succeeded();
  }

  void record_failure(const fs::path& input, const support::Exit& exit) {
    // A target answers only to say that the machine has failed.
    if (!exit.answers.empty() && !fuzzer_.isolation_variable.empty())
      throw std::runtime_error(exit.answers);
    if (!fs::exists(input)) return record_without_input(exit);
    corpus_.set_aside(support::read_file(input));
    if (read_cause(exit.err).starts_with("timeout") && !fails_alone(input)) {
      tally_.warnings.emplace(
          "An input was slow, but passed when it ran alone. The machine may have been paused.");
      return;
    }
    const auto began = Clock::now();
    const Finding& finding = findings_.add(fuzzer_, input, exit.err);
    tally_.causes.insert(finding.cause);
    if (finding.times == 1) start_ += Clock::now() - began;
  }

  void record_without_input(const support::Exit& exit) {
    Finding finding{read_cause(exit.err), fuzzer_.name};
    finding.report = "The fuzzer names no input.\n" + read_failure(exit.err);
    if (exit.code % 128 == SIGKILL) {
      finding.cause = "killed, probably for want of memory";
      finding.report =
          "The system killed the fuzzer before it could save the input. To get that, set a limit "
          "below the machine's memory, such as -- -rss_limit_mb=512.\n";
    }
    if (finding.cause.empty())
      throw std::runtime_error(
          fmt::format("it {}, and names no input:\n{}", exit.describe(), read_failure(exit.err)));
    tally_.causes.insert(findings_.add(finding).cause);
  }

  [[nodiscard]] double seconds_left() const { return seconds_ - support::seconds_since(start_); }

  static constexpr double grace = 0.15;
  static constexpr double least_time_to_start = 0.25;

  const Fuzzer& fuzzer_;
  const Campaign& campaign_;
  Findings& findings_;
  double seconds_;
  Clock::time_point start_ = Clock::now();
  WorkingCorpus corpus_;
  support::ScratchFolder scratch_;
  support::Progress progress_;
  std::atomic<bool> any_failed_ = false;
  double seconds_to_mutate_ = 0;  // A job that still replays when less is left is stopped.
  int started_ = 0;
  bool has_mutated_ = false;
  bool isolates_ = false;
  Tally tally_{.name = fuzzer_.title.empty() ? fuzzer_.name : fuzzer_.title,
               .builds = fuzzer_.builds};
};

}  // namespace

Tally fuzz_for(double seconds, const Fuzzer& fuzzer, const Campaign& campaign, Findings& findings) {
  return Search(seconds, fuzzer, campaign, findings).run();
}

}  // namespace friends4::fuzz
