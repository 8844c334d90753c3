// Counts what a benchmark's timed loop does, under Callgrind.
#pragma once

#include "callgrind_file.hpp"
#include "core/support/files.hpp"
#include "process_runner.hpp"

namespace friends4::bench {

/// The message has the cause and the way out.
class CannotCount : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct CountedLoop {
  std::vector<Site> sites = {};
  double iterations = 1;
  bool has_pauses = false;
  std::optional<std::string> failure = {};  ///< Of the benchmark itself. Then there are no sites.

  [[nodiscard]] double instructions() const;
};

/// Branches and caches are simulated only on request, since that takes several times as long.
enum class Misses { skipped, simulated };

/// One side under Callgrind. All that it does throws CannotCount.
class Callgrind {
 public:
  /// The timeout is that of a native run.
  Callgrind(const Side& side, std::size_t file, TimeLimits limits, Misses misses);

  /// Nothing if there is no such benchmark. Without a worker the iterations are only roughly kept.
  std::optional<CountedLoop> count(const std::string& name, std::int64_t iterations,
                                   const Traits& traits);
  /// For use before `count` on a short-lived thread, since a child ends with the thread that began
  /// it.
  void start_worker();

 private:
  [[nodiscard]] support::Command command(const std::vector<std::string>& options) const;
  std::optional<CountedLoop> count_in_worker(const Listed& benchmark, std::int64_t iterations);
  std::optional<CountedLoop> count_in_new_process(const Listed& benchmark, std::int64_t iterations);
  std::map<long, std::string> take_dumps(std::string_view ending);

  const Side& side_;
  std::size_t file_;
  TimeLimits limits_;
  Misses misses_;
  support::ScratchFolder scratch_;
  std::optional<Worker> worker_;
};

/// For each contender. Nothing where there is no such benchmark.
using CountedLoops = std::vector<std::optional<CountedLoop>>;

/// The iterations that run about so many instructions, and at least 1. It is a power of two, so
/// that a small change of the code does not change what is counted.
std::int64_t iterations_within(double budget, double instructions_in_each);

/// Any number of sides under Callgrind, each started when it is first needed.
class Callgrinds {
 public:
  Callgrinds(ProcessRunner& runner, Misses misses) : runner_(runner), misses_(misses) {}

  /// The same iterations for each contender, once lazy set-up is behind it: those given, or else as
  /// many as stay within a budget of instructions.
  CountedLoops count(const Contenders& group, double budget,
                     std::optional<std::int64_t> iterations);

 private:
  CountedLoops count_each(const Contenders& group, std::int64_t iterations);

  ProcessRunner& runner_;
  Misses misses_;
  std::map<std::pair<const Side*, std::size_t>, Callgrind> by_file_;
};

}  // namespace friends4::bench
