// Counts what a benchmark's timed loop does, under Callgrind.
#pragma once

#include "callgrind_file.hpp"
#include "core/support/files.hpp"
#include "habits.hpp"
#include "side.hpp"
#include "worker.hpp"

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
  Callgrind(const Side& side, std::size_t file, SampleLimits limits, Misses misses);

  /// Nothing if there is no such benchmark. Without a worker the iterations are only roughly kept.
  std::optional<CountedLoop> count(const std::string& name, std::int64_t iterations,
                                   const Habits& habits);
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
  SampleLimits limits_;
  Misses misses_;
  support::ScratchFolder scratch_;
  std::optional<Worker> worker_;
};

/// Any number of sides under Callgrind, each started when it is first needed.
class Callgrinds {
 public:
  Callgrinds(SampleLimits limits, Misses misses) : limits_(limits), misses_(misses) {}

  /// The same iterations on each side, once lazy set-up is behind them: those of a whole run if
  /// they are given, and else enough for a million instructions.
  std::vector<std::optional<CountedLoop>> count(const Sides& sides, const std::string& name,
                                                const Habits& habits,
                                                std::optional<std::int64_t> whole_iterations);

 private:
  std::vector<std::optional<CountedLoop>> count_each(const Sides& sides, const std::string& name,
                                                     const Habits& habits, std::int64_t iterations);

  SampleLimits limits_;
  Misses misses_;
  std::map<std::pair<const Side*, std::size_t>, Callgrind> by_file_;
};

}  // namespace friends4::bench
