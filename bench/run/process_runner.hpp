// Runs real benchmarks: in workers if their traits allow it, or else in a process for each sample.
#pragma once

#include <random>

#include "core/support/process/cores.hpp"
#include "runner.hpp"
#include "side.hpp"
#include "worker.hpp"

namespace friends4::bench {

class ProcessRunner final : public Runner {
 public:
  /// A contender's `side` is an index into `sides`. `timeout` is in seconds, for one run.
  ProcessRunner(Sides sides, double timeout)
      : sides_(std::move(sides)), limits_{support::Seconds(timeout)} {}

  [[nodiscard]] double now() const override { return support::seconds_since(start_); }
  void set_deadline(double time) override { limits_.deadline = start_ + support::Seconds(time); }
  const Sample& first_run(const Contender& contender) override;
  const Traits& traits(const Contender& contender) override { return traits_[contender.benchmark]; }
  void begin_invocation() override;
  Samples sample(const Requests& requests, Scheduling scheduling) override;
  std::vector<Samples> run_in_full(const std::vector<Requests>& groups,
                                   Scheduling scheduling) override;
  /// More than two groups would compete for memory and the last-level cache.
  [[nodiscard]] std::size_t groups_at_once() const override {
    return std::min<std::size_t>(cores_.size(), 2);
  }

  /// Begins a new invocation with this meter. A meter runs in the original layout, for its symbols.
  void use_meter(Meter meter);
  [[nodiscard]] const Sides& sides() const { return sides_; }
  [[nodiscard]] const TimeLimits& limits() const { return limits_; }
  /// Returns whether the latest worker may sample its stacks, or nullopt if there was no worker.
  [[nodiscard]] std::optional<SamplingRights> sampling_rights() const { return sampling_rights_; }
  /// Returns the "context" of a side's JSON, which describes its machine and build.
  [[nodiscard]] Context context_of(std::size_t side) const;
  std::vector<std::string> warnings();

 private:
  struct Job : Request {
    std::optional<int> core = {};
    std::size_t worker_number = 0;  ///< Short samples use worker 0, and full runs 1 and up.
  };
  using Jobs = std::vector<Job>;
  using WorkerKey = std::tuple<std::size_t, std::size_t, std::size_t>;  // Side, file and number.

  Sample run_as_sole_worker(const Job& job);
  std::vector<Samples> run_groups(const std::vector<Requests>& groups, bool at_once);
  Samples run_and_detect_conflicts(const Jobs& jobs, bool at_once);
  Samples run_jobs(const Jobs& jobs, bool at_once);
  Sample run_exclusively(const Job& job);
  Sample run_without_agent(const Job& job);

  Worker& find_or_start_worker(const Job& job);
  void start_workers(const Jobs& jobs);
  void end_workers();

  [[nodiscard]] const Listed& listing_of(const Contender& contender) const {
    return sides_[contender.side]->listed.at(contender.benchmark);
  }
  support::Command relinked_command(const Contender& contender);
  [[nodiscard]] Job assign_core(const Request& request) const;
  bool can_share_core(const Requests& requests);
  bool all_accept_iteration_flag();

  Sides sides_;
  support::Clock::time_point start_ = support::Clock::now();
  TimeLimits limits_;
  std::vector<int> cores_ = support::usable_cores();
  std::mt19937 random_{std::random_device()()};
  Meter meter_ = Meter::none;
  std::size_t invocations_ = 0;
  std::map<std::string, Traits> traits_;  // By benchmark.
  std::map<std::pair<std::size_t, std::string>, Sample> first_runs_;
  std::map<WorkerKey, Worker> workers_;
  double slowest_start_seconds_ = 0;  // Of the workers in first runs.
  bool all_workers_started_ = true;   // In the latest call of start_workers.
  std::optional<SamplingRights> sampling_rights_;
  std::optional<bool> accept_iteration_flag_;
};

}  // namespace friends4::bench
