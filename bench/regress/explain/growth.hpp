// From two profiles to what grew between them.
#pragma once

#include <map>
#include <optional>

#include "bench/regress/compare/verdict.hpp"
#include "bench/regress/sample/callgrind_file.hpp"
#include "time_growth.hpp"

namespace friends4::bench {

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
  std::optional<Change> timing = {};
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
