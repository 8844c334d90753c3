// Takes samples of one benchmark from several programs in turn, with the same work for each.
#pragma once

#include <memory>
#include <set>

#include "limits.hpp"
#include "side.hpp"
#include "worker.hpp"

namespace friends4::bench {

/// Each program is a worker if all can be. Otherwise each sample is a new process.
class Sampler {
 public:
  Sampler(std::vector<const Side*> sides, SampleLimits limits, Meter meter = Meter::none);

  /// Starts the programs anew, in this layout. A process has its luck too, in where its memory
  /// lies, so that is worth doing even with one link layout.
  void begin_visit(std::size_t layout);

  /// One for each side, in the order of the sides. The side numbered `first` runs first.
  std::vector<Sample> take(const std::string& name, std::size_t first);

  /// The benchmarks so far that had a new process for each sample.
  [[nodiscard]] const std::set<std::string>& without_worker() const { return without_worker_; }
  /// Whether such processes can be told how many iterations to run.
  bool processes_take_counts();
  /// Nothing if there are no workers.
  std::optional<SamplingRights> sampling_rights();

 private:
  void start_workers();
  std::vector<Sample> take_from_workers(const std::string& name, std::size_t first);
  std::vector<Sample> find_iterations(const std::string& name);
  std::vector<Sample> ask_workers(const std::string& name, std::int64_t iterations,
                                  std::size_t first);
  std::vector<Sample> take_from_processes(const std::string& name, std::size_t first);
  std::vector<Sample> in_turn(std::size_t first,
                              const std::function<Sample(std::size_t side)>& run) const;

  std::vector<const Side*> sides_;
  SampleLimits limits_;
  Meter meter_;
  std::size_t layout_ = 0;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::optional<bool> can_be_workers_;
  std::optional<bool> processes_take_counts_;
  std::set<std::string> without_worker_;
  std::map<std::string, std::int64_t> iterations_;  // In one sample, once that is known.
  std::set<std::string> needs_warm_up_;  // Its first run in a process pays for lazy set-up.
  std::set<std::string> warmed_up_;      // In these workers.
};

}  // namespace friends4::bench
