#include "campaign.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <future>

#include "core/support/files.hpp"
#include "core/support/terminal.hpp"

namespace friends4::fuzz {
namespace {

namespace fs = std::filesystem;
using support::Clock;
using support::Seconds;

struct Job {
  fs::path artifact;  // Where it leaves the input on which it fails.
  std::future<support::Exit> exit;
};

// libFuzzer prints its figures at any end but a call of _exit.
bool ran_to_the_end(const support::Exit& exit) {
  return exit.succeeded() && read_status(exit.err).runs > 0;
}

/// One fuzzer's part of a campaign. Its jobs all stop at a failure, and start again if there is a
/// reason to go on.
class Search {
 public:
  Search(double seconds, const Fuzzer& fuzzer, const Campaign& campaign, Findings& findings)
      : fuzzer_(fuzzer), campaign_(campaign), findings_(findings), seconds_(seconds) {
    fs::create_directory(scratch_ / "known failures");
    // A job deletes each input that it has shortened. Another, which had listed only that one,
    // would start with none and give up. So all get the line end that libFuzzer would invent.
    fs::create_directory(scratch_ / "lasting");
    support::write_file(scratch_ / "lasting/line end", "\n");
    // Large boards are drawn anew, and to replay old ones would take all their time.
    const bool keeps_corpus = !campaign.from_nothing && !fuzzer.takes_large_boards;
    fs::create_directory(folders_.emplace_back(keeps_corpus ? fuzzer.corpus : scratch_ / "corpus"));
    if (fs::exists(fuzzer.seeds) && (!campaign.from_nothing || fuzzer.solution))
      folders_.push_back(fuzzer.seeds);
  }

  Tally run() {
    const std::size_t inputs_before = count_inputs();
    while (run_jobs()) continue;
    tally_.builds = fuzzer_.builds;
    tally_.inputs = count_inputs();
    tally_.new_inputs = tally_.inputs - std::min(inputs_before, tally_.inputs);
    return tally_;
  }

 private:
  /// Whether to start them again.
  bool run_jobs() {
    fs::remove(stop_file());
    std::vector<Job> jobs(campaign_.jobs);
    std::ranges::generate(jobs, [this] { return start_job(); });
    for (const Job& job : jobs) {
      while (job.exit.wait_for(std::chrono::milliseconds(200)) != std::future_status::ready)
        progress_.show(1 - seconds_left() / seconds_, fuzzer_.name);
    }
    const bool was_afresh = afresh_;
    bool any_failed = false;
    for (Job& job : jobs) {
      const support::Exit exit = job.exit.get();
      const Status status = read_status(exit.err);
      tally_.status = {tally_.status.runs + status.runs,
                       std::max(tally_.status.edges, status.edges)};
      if (!ran_to_the_end(exit)) {
        any_failed = true;
        // Old globals may be to blame, which the judge would not have.
        const bool is_doubtful = fuzzer_.solution && !was_afresh && !fails_alone(job);
        afresh_ |= is_doubtful;
        if (!is_doubtful) record_failure(job, exit);
      }
      fs::remove(job.artifact);
    }
    // A search that old globals cut short has shown nothing yet, so it goes on even out of time.
    const bool has_time = seconds_left() > 0 || afresh_ != was_afresh;
    return any_failed && has_time && (campaign_.keep_going || tally_.causes.empty());
  }

  Job start_job() {
    // Straight to the findings, so that an interrupt cannot lose one.
    const fs::path artifact =
        findings_.folder() / fmt::format("{}-raw-{}-{}", fuzzer_.name, getpid(), started_);
    // libFuzzer counts whole seconds, and runs on into the next one.
    std::vector<std::string> arguments{
        fmt::format("-max_total_time={}", std::max(std::lround(seconds_left()) - 1, 1L)),
        fmt::format("-seed={}", campaign_.seed + started_++),
        fuzzer_.length_flag(folders_),
        "-print_final_stats=1",
        "-print_funcs=0",
        "-stop_file=" + stop_file().string(),
        "-exact_artifact_path=" + artifact.string()};
    arguments.insert(arguments.end(), folders_.begin(), folders_.end());
    // One large seed takes seconds, so only the first job runs them.
    if (fuzzer_.takes_large_boards && started_ > 1) std::erase(arguments, fuzzer_.seeds.string());
    if (!fuzzer_.solution) arguments.push_back(scratch_ / "lasting");
    support::Command command = fuzzer_.command(arguments);
    command.environment["FRIENDS4_KNOWN_FAILURES"] = scratch_ / "known failures";
    if (afresh_) command.environment["FRIENDS4_FRESH"] = artifact;
    const auto run_and_stop_the_rest = [command, stop = stop_file(), seconds = seconds_] {
      support::Exit exit = support::run(command, support::tool_timeout + Seconds(seconds));
      if (!ran_to_the_end(exit)) std::ofstream(stop) << "failed";
      return exit;
    };
    return {artifact, std::async(std::launch::async, run_and_stop_the_rest)};
  }

  [[nodiscard]] bool fails_alone(const Job& job) const {
    return fs::exists(job.artifact) && !fuzzer_.replay(job.artifact).succeeded();
  }

  void record_failure(const Job& job, const support::Exit& exit) {
    // A solution's driver answers only to say that the machine has failed.
    if (!exit.answers.empty()) throw std::runtime_error(exit.answers);
    if (!fs::exists(job.artifact)) {
      const std::string cause = read_cause(exit.err);
      if (cause.empty())
        throw std::runtime_error(fmt::format("the fuzzer {} {}, and names no input:\n{}",
                                             fuzzer_.name, exit.describe(),
                                             read_failure(exit.err)));
      findings_.add(
          {cause, fuzzer_.name, {}, "The fuzzer names no input.\n" + read_failure(exit.err)});
      tally_.causes.insert(cause);
      return;
    }
    fs::copy(job.artifact, scratch_ / "known failures");
    const auto start = Clock::now();
    const Finding& finding = findings_.add(fuzzer_, job.artifact, exit.err);
    tally_.causes.insert(finding.cause);
    if (finding.times == 1) start_ += Clock::now() - start;
  }

  [[nodiscard]] std::size_t count_inputs() const {
    std::size_t count = 0;
    for (const fs::path& folder : folders_) count += files_in(folder).size();
    return count;
  }
  [[nodiscard]] double seconds_left() const {
    return seconds_ - Seconds(Clock::now() - start_).count();
  }
  [[nodiscard]] fs::path stop_file() const { return scratch_ / "stop"; }

  const Fuzzer& fuzzer_;
  const Campaign& campaign_;
  Findings& findings_;
  double seconds_;
  Clock::time_point start_ = Clock::now();
  support::ScratchFolder scratch_;
  support::Progress progress_;
  std::vector<fs::path> folders_;  // libFuzzer adds to the first.
  int started_ = 0;
  bool afresh_ = false;  // Whether each input of a solution gets a process of its own.
  Tally tally_{fuzzer_.solution ? fuzzer_.solution->name : fuzzer_.name};
};

}  // namespace

Tally fuzz_for(double seconds, const Fuzzer& fuzzer, const Campaign& campaign, Findings& findings) {
  return Search(seconds, fuzzer, campaign, findings).run();
}

}  // namespace friends4::fuzz
