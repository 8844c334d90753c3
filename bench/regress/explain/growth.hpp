// From two profiles to what grew between them.
#pragma once

#include <map>
#include <optional>

#include "bench/regress/compare/verdict.hpp"
#include "callgrind_file.hpp"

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
  /// As a part of OLD's whole cost. Each benchmark has the same say, however long it takes.
  double share = 0;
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

struct BenchmarkCounts {
  std::string name;
  Counts before;
  Counts after;
  std::vector<Growth> functions;  ///< The largest growth first.
  std::vector<Growth> lines;
  /// Old and new, in the hottest lines of the first function. The largest change is first.
  std::vector<InstructionChange> instructions = {};
  std::optional<Change> timing = {};

  /// Within what the simulated misses vary by with the code's place in memory.
  [[nodiscard]] bool unchanged() const;
  [[nodiscard]] bool grew() const {
    return !unchanged() && !functions.empty() && functions[0].share > 0;
  }
};

struct Explanation {
  std::vector<BenchmarkCounts> benchmarks;
  std::vector<Growth> functions;  ///< Over all the benchmarks.
  std::vector<Growth> lines;
};

struct ProfilePair {
  std::string benchmark;
  Profile before;
  Profile after;
};

Explanation find_growth(const std::vector<ProfilePair>& pairs);

}  // namespace friends4::bench
