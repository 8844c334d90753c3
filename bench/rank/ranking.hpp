// Deciding: from timings to a ranking and a pick. No clock and no printing.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "bench/report/statistics.hpp"

namespace friends4::bench {

inline constexpr std::string_view baseline_name = "grid";

struct Memory {
  double allocations = 0;       ///< For an average board.
  double bytes = 0;             ///< Likewise.
  std::int64_t peak_bytes = 0;  ///< For the board that needs the most.
};

/// The nanoseconds of single boards.
struct Tail {
  std::array<double, 100> percentiles = {};  ///< From the 1st to the 100th.
  std::size_t slowest_board = 0;             ///< An index into the pool.

  [[nodiscard]] double p50() const { return percentiles[49]; }
  [[nodiscard]] double p99() const { return percentiles[98]; }
  [[nodiscard]] double max() const { return percentiles[99]; }
};

struct Timing {
  std::string name;
  /// By pass. The slices of one pass ran within milliseconds, so they share its noise.
  std::map<int, double> ns_per_board = {};
  /// The CPU's events for a board, in each slice.
  std::map<std::string, std::vector<double>> events = {};
  Memory memory = {};
  Tail tail = {};
  std::string why_unranked = {};  ///< Where there are no slices.
};

/// The boards of one race.
struct Group {
  std::string name;
  std::string size;
  bool from_file = false;
  bool part = false;  ///< Of a file that is also timed whole.
  /// Each board's place in its file or its series, from 1, in the order of the pool.
  std::vector<std::size_t> places = {};
  std::size_t cells = 0;  ///< Of a group from a file.
};

struct GroupTimings {
  Group group;
  std::vector<Timing> timings = {};
};

struct Entry {
  Timing timing;
  /// The median with its 95% interval. With fewer than six slices, the interval is their range.
  Estimate ns_per_board;
  std::optional<double> speedup = {};  ///< Over the baseline, if that ran.
};

enum class Criterion { mean, p99, memory };
inline const std::map<Criterion, std::string> criterion_names{
    {Criterion::mean, "mean"}, {Criterion::p99, "p99"}, {Criterion::memory, "memory"}};

struct Pick {
  std::string name;
  std::vector<std::string> tied = {};  ///< Not shown to be worse than the pick.
  std::optional<double> speedup = {};  ///< By the mean.
};
using Picks = std::map<Criterion, Pick>;

struct GroupRanking {
  Group group;
  std::vector<Entry> entries = {};  ///< Fastest first.
  std::vector<Timing> unranked = {};
  Picks picks = {};
};

struct Ranking {
  std::vector<GroupRanking> groups;
  /// By the geometric mean of the groups that are no parts, among those that ran on all of them.
  Picks overall;
};

/// A pick has the lowest figure of all who ran on the same boards. Only `auto`, which is no
/// representation of its own, gives way, to one that is within 3% of it.
Ranking rank(const std::vector<GroupTimings>& groups);

}  // namespace friends4::bench
