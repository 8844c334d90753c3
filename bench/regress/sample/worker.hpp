// Drives a friends4-benchmarks that stays alive between samples. bench/suite/worker.cpp is its end.
#pragma once

#include "side.hpp"

namespace friends4::bench {

class Worker {
 public:
  /// For each benchmark, the iterations in one sample. Both sides share it, to do the same work.
  using Counts = std::map<std::string, std::int64_t>;

  Worker(const Side& side, support::Seconds timeout, Counts& counts)
      : side_(side), timeout_(timeout), counts_(counts) {}

  /// False for another project's program, and for ours from before there were workers.
  bool start(std::size_t layout);

  /// As a Sampler. Another layout is another process.
  std::optional<Series> sample(const std::string& name, std::size_t layout, std::size_t pair);

 private:
  Series failure(const std::string& name);
  std::optional<Series> ask(const std::string& name, std::int64_t first, std::int64_t count);

  const Side& side_;
  support::Seconds timeout_;
  Counts& counts_;
  std::optional<support::Process> process_;
  std::size_t layout_ = 0;
};

}  // namespace friends4::bench
