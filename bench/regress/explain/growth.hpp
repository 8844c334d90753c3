// From two profiles to what grew between them. No clock, no process and no printing.
#pragma once

#include <map>
#include <optional>

#include "bench/regress/compare/verdict.hpp"
#include "bench/regress/sample/callgrind_file.hpp"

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
  Change timing = {};                                 ///< Of the whole benchmark.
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

/// Counts for one iteration. The keys hold from one revision to the next; the names are for people.
struct Profile {
  struct Part {
    std::string name;
    Counts counts;
    // Only for a line.
    std::string function = {};
    std::string object = {};
    std::map<std::uint64_t, double> executed = {};  ///< By address.

    void add(const std::string& first_name, const Counts& more) {
      if (name.empty()) name = first_name;
      counts.add(more);
    }
  };

  Counts total;
  std::map<std::string, Part> functions;
  std::map<std::string, Part> lines;
};

struct Growth {
  std::string key;
  std::string name;
  Counts before = {};  ///< Means over the benchmarks.
  Counts after = {};
  /// Of the counts, as a part of OLD's whole cost. Each benchmark has the same say, however long it
  /// takes.
  double share = 0;
  std::optional<TimeGrowth> time = {};

  [[nodiscard]] bool time_grew() const { return time && time->is_sure; }
};

/// All the instructions of one mnemonic in some lines.
struct InstructionCount {
  std::string example;
  double executed = 0;
};

struct InstructionChange {
  InstructionCount before;
  InstructionCount after;
};

/// All that was measured of one benchmark. Either half may be missing.
struct ProfilePair {
  std::string benchmark;
  Profile before = {};
  Profile after = {};
  TimeProfile time = {};

  [[nodiscard]] bool has_counts() const { return before.total.instructions > 0; }
};

struct BenchmarkGrowth {
  std::string name;
  std::optional<std::pair<Counts, Counts>> counts = {};  ///< Old and new.
  Change timing = {};
  /// Those whose time surely grew, and then those whose counts changed. The largest growth first.
  std::vector<Growth> functions = {};
  std::vector<Growth> lines = {};
  /// In the hottest lines of the first function. The largest change is first.
  std::vector<InstructionChange> instructions = {};
  std::optional<FlameNode> flame = {};

  /// By more than the simulated misses vary with the code's place in memory.
  [[nodiscard]] bool counts_changed() const;
  [[nodiscard]] bool grew() const {
    return !functions.empty() && (functions[0].time_grew() || functions[0].share > 0);
  }
};

struct Explanation {
  std::vector<BenchmarkGrowth> benchmarks = {};
  std::vector<Growth> functions = {};  ///< Over all the benchmarks.
  std::vector<Growth> lines = {};
  std::vector<std::string> warnings = {};
};

/// `threshold` is the least change of a whole benchmark that matters.
Explanation find_growth(const std::vector<ProfilePair>& pairs, double threshold);

}  // namespace friends4::bench
