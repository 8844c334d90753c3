// Runs the benchmarks of real programs: in workers where their traits allow it, and else each
// sample in a process of its own.
#pragma once

#include <random>

#include "runner.hpp"
#include "side.hpp"
#include "worker.hpp"

namespace friends4::bench {

class ProcessRunner final : public Runner {
 public:
  /// A contender's `side` is an index into `sides`. `timeout` is in seconds, for one run.
  ProcessRunner(Sides sides, double timeout);

  [[nodiscard]] double now() const override { return support::seconds_since(start_); }
  void set_deadline(double time) override { limits_.deadline = start_ + support::Seconds(time); }
  const Sample& first_run(const Contender& contender) override;
  const Traits& traits(const Contender& contender) override { return traits_[contender.benchmark]; }
  void begin_invocation() override;
  Samples sample(const Requests& requests, Manner manner) override;
  std::vector<Samples> run_in_full(const std::vector<Requests>& groups, Manner manner) override;
  [[nodiscard]] std::size_t groups_at_once() const override;

  /// Begins an invocation. With a meter, programs run as the project links them, with symbols.
  void use_meter(Meter meter);
  [[nodiscard]] const Sides& sides() const { return sides_; }
  [[nodiscard]] const TimeLimits& limits() const { return limits_; }
  /// Returns the rights of the latest worker, or nullopt if there was none.
  [[nodiscard]] std::optional<SamplingRights> sampling_rights() const { return sampling_rights_; }
  /// Returns what a side has said of its machine and build.
  [[nodiscard]] Context context_of(std::size_t side) const;
  /// Says where measuring had to do without workers or layouts.
  std::vector<std::string> warnings();

 private:
  /// Contenders of one side can run at once only in different seats, which each have a worker.
  struct Job : Request {
    std::optional<int> core = {};
    std::size_t seat = 0;
  };
  using Jobs = std::vector<Job>;
  using WorkerKey = std::tuple<std::size_t, std::size_t, std::size_t>;  // Side, file and seat.

  Samples run_and_detect_conflicts(const Jobs& jobs, bool at_once);
  Samples run(const Jobs& jobs, bool at_once);
  Sample run_exclusively(const Job& job);
  Sample run_without_agent(const Job& job);

  Worker& worker_for(const Job& job);
  void start_workers(const Jobs& jobs);
  void end_workers();

  [[nodiscard]] const Listed& listed(const Contender& contender) const;
  support::Command command_for(const Contender& contender);
  [[nodiscard]] Job job_for(const Request& request) const;
  bool can_share_core(const Requests& requests);
  bool processes_take_counts();

  Sides sides_;
  support::Clock::time_point start_ = support::Clock::now();
  TimeLimits limits_;
  std::vector<int> cores_;
  std::mt19937 random_{std::random_device()()};
  Meter meter_ = Meter::none;
  std::size_t invocations_ = 0;
  std::map<std::string, Traits> traits_;  // By benchmark.
  std::map<std::pair<std::size_t, std::string>, Sample> first_runs_;
  std::map<WorkerKey, Worker> workers_;
  double seconds_to_start_ = 0;
  bool workers_started_ = true;  // Whether every worker started at the latest try.
  std::optional<SamplingRights> sampling_rights_;
  std::optional<bool> processes_take_counts_;
};

}  // namespace friends4::bench
