// Counts what a benchmark's timed loop does, under Callgrind.
#pragma once

#include "callgrind_file.hpp"
#include "core/support/files.hpp"
#include "limits.hpp"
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

/// One side under Callgrind. All that it does throws CannotCount.
class Callgrind {
 public:
  /// The timeout is that of a native run.
  Callgrind(const Side& side, SampleLimits limits);

  /// Nothing if there is no such benchmark. Only a worker takes `iterations`; without them a new
  /// process chooses its own.
  std::optional<CountedLoop> count(const std::string& name, std::optional<std::int64_t> iterations);
  bool has_worker();

 private:
  void start_worker();
  [[nodiscard]] support::Command command(const std::vector<std::string>& options) const;
  std::optional<CountedLoop> count_in_new_process(const std::string& name);
  std::vector<std::string> take_dumps(std::string_view ending);

  const Side& side_;
  SampleLimits limits_;
  support::ScratchFolder scratch_;
  std::optional<Worker> worker_;
  std::optional<bool> has_worker_;
};

struct CountedPair {
  std::optional<CountedLoop> before;
  std::optional<CountedLoop> after;
};

/// The same iterations on both sides, once lazy set-up is behind them.
CountedPair count_both(Callgrind& old_side, Callgrind& new_side, const std::string& name);

}  // namespace friends4::bench
