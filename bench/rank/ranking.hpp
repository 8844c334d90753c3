// Deciding: from timings to a ranking and a pick. No clock and no printing.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "bench/report/statistics.hpp"

namespace friends4::bench {

inline constexpr std::string_view baseline_name = "grid";

struct Timing {
  std::string name;
  /// By pass. The slices of one pass ran within milliseconds, so they share its noise.
  std::map<int, double> ns_per_board = {};
  double allocations = 0;         ///< For each board.
  std::string why_unranked = {};  ///< Where there are no slices.
};

struct WorkloadTimings {
  std::string name;
  std::string size;
  std::vector<Timing> timings = {};
  bool part = false;  ///< Of a file that is also timed whole.
};

struct Entry {
  Timing timing;
  /// The median with its 95% interval. With fewer than six slices, the interval is their range.
  Estimate ns_per_board;
  std::optional<double> speedup = {};  ///< Over the baseline, if that ran.
};

struct Pick {
  std::string name;
  std::vector<std::string> tied = {};  ///< Not shown to be 3% slower than the pick.
  std::optional<double> speedup = {};
};

struct WorkloadRanking {
  std::string name;
  std::string size;
  std::vector<Entry> entries = {};  ///< Fastest first.
  std::vector<Timing> unranked = {};
  Pick pick = {};
  bool part = false;
};

struct Ranking {
  std::vector<WorkloadRanking> workloads;
  /// By the geometric mean, or on the whole of a file, among the contenders that ran on it all.
  Pick overall;
};

/// `auto` is no representation of its own,
/// so it is picked only for sizes that differ in their pick.
Ranking rank(const std::vector<WorkloadTimings>& workloads);

}  // namespace friends4::bench
