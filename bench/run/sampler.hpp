// Takes short samples of one benchmark from several programs in turn, with the same work for each.
#pragma once

#include <set>

#include "plain_runs.hpp"
#include "worker.hpp"

namespace friends4::bench {

/// The programs stay alive between samples, where the benchmark's habits allow that.
class Sampler {
 public:
  Sampler(Sides sides, SampleLimits limits, Meter meter = Meter::none);
  void set_limits(SampleLimits limits);
  [[nodiscard]] const SampleLimits& limits() const { return limits_; }

  /// Starts the programs anew, in this layout. A process has its luck too, in where its memory
  /// lies, so that is worth doing even with one link layout.
  void begin_visit(std::size_t layout);

  /// The side numbered `first` runs first.
  Samples take(const std::string& name, std::size_t first);
  /// With so many iterations, where the programs can be told that.
  Samples take_exactly(const std::string& name, std::int64_t iterations, std::size_t first = 0);
  /// From now on its samples are about as long as these whole runs. Returns their iterations: a
  /// count that all of the runs reached, and a power of two, so that noise seldom moves it.
  std::int64_t lengthen(const std::string& name, const Samples& whole);

  [[nodiscard]] const Sides& sides() const { return sides_; }
  PlainRuns& plain_runs() { return plain_runs_; }
  /// How many benchmarks so far had no worker.
  [[nodiscard]] std::size_t without_worker() const { return without_worker_.size(); }
  /// Whether such processes can be told how many iterations to run.
  bool processes_take_counts();
  /// Of the latest worker. Nothing if there was none.
  [[nodiscard]] std::optional<SamplingRights> sampling_rights() const { return sampling_rights_; }

 private:
  bool start_workers(const std::string& name);
  void end_workers();
  Samples take_from_workers(const std::string& name, std::size_t first);
  Samples find_iterations(const std::string& name);
  Samples ask_workers(const std::string& name, std::int64_t iterations, std::size_t first);
  Sample ask_worker_of_its_own(const Side& side, const std::string& name, std::int64_t iterations);
  Samples take_from_processes(const std::string& name, std::size_t first);
  [[nodiscard]] bool is_fixed_on_any_side(const std::string& name) const;

  Sides sides_;
  SampleLimits limits_;
  Meter meter_;
  PlainRuns plain_runs_;
  std::size_t layout_ = 0;
  std::map<std::pair<const Side*, std::size_t>, Worker> workers_;  // For each of its executables.
  bool start_side_by_side_ = true;
  std::optional<SamplingRights> sampling_rights_;
  std::optional<bool> processes_take_counts_;
  std::set<std::string> sampled_;
  std::set<std::string> without_worker_;
  std::map<std::string, std::int64_t> iterations_;  // In one sample, once that is known.
  std::set<std::string> needs_warm_up_;  // Its first run in a process pays for lazy set-up.
  std::set<std::string> warmed_up_;      // In these workers.
};

}  // namespace friends4::bench
