// From sampled times to what surely grew. No clock, no process and no printing.
#pragma once

#include <map>

#include "bench/regress/compare/verdict.hpp"

namespace friends4::bench {

/// Where one side's CPU time goes, in nanoseconds for each iteration.
struct TimeShares {
  using ByKey = std::map<std::string, double>;

  double total = 0;
  ByKey functions = {};
  ByKey lines = {};
  std::map<std::vector<std::string>, double> stacks = {};  ///< The outermost function first.
};

/// A few pairs, from one start of the programs. Batches are independent of each other.
struct TimeBatch {
  TimeShares before;
  TimeShares after;
};

struct TimeProfile {
  std::vector<TimeBatch> batches = {};
  std::map<std::string, std::string> names = {};      ///< By key.
  std::optional<Change> timing = {};                  ///< Of the whole benchmark.
  std::optional<std::int64_t> whole_iterations = {};  ///< If its change shows only in so many.
};

struct TimeGrowth {
  Estimate growth;  ///< As a part of OLD's whole time.
  double old_nanoseconds = 0;
  double new_nanoseconds = 0;
  bool is_sure = false;  ///< The interval excludes zero, and the growth is large enough to matter.
};

/// With fewer, no interval says anything.
inline constexpr std::size_t fewest_batches = 4;

/// For each function or line that has a noticeable part of the time. They share `rules.risk`.
std::map<std::string, TimeGrowth> grow_time(const std::vector<TimeBatch>& batches,
                                            TimeShares::ByKey TimeShares::*parts, Rules rules);

/// A function, reached through the functions above it, with the time of all that it calls.
struct FlameNode {
  std::string name;
  double old_nanoseconds = 0;
  double new_nanoseconds = 0;
  std::vector<FlameNode> callees = {};
};

FlameNode build_flame(const std::string& benchmark, const std::vector<TimeBatch>& batches);

}  // namespace friends4::bench
