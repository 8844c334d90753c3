// Where the time and the instructions of a benchmark go, on each side. The keys of functions and
// lines hold from one revision to the next, and their names are for people.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "bench/measure/change.hpp"
#include "bench/run/callgrind_file.hpp"

namespace friends4::bench {

/// In a line's key, it ends the key of the function.
inline constexpr char end_of_function_key = '\n';

/// One side's CPU time, in nanoseconds for each iteration.
struct TimeShares {
  using ByKey = std::map<std::string, double>;
  using ByStack = std::map<std::vector<std::string>, double>;  ///< The outermost function first.

  double total = 0;
  ByKey functions = {};
  ByKey lines = {};
  ByStack stacks = {};      ///< Of the names of all functions.
  ByStack own_stacks = {};  ///< Of the keys of the user's own.
};

/// A few pairs, from one start of the programs. Batches are independent of each other.
struct TimeBatch {
  TimeShares before;
  TimeShares after;
};

/// An instruction of the user's own: the file's name without its folder, and the address.
using OwnAddress = std::pair<std::string, std::uint64_t>;

/// What one side's samples tell beside the times.
struct Sampled {
  std::map<std::string, std::string> names = {};   ///< By key.
  std::map<OwnAddress, double> instructions = {};  ///< The time in each.
};

struct TimeProfile {
  std::vector<TimeBatch> batches = {};
  Sampled before = {};
  Sampled after = {};
  Change timing = {};                                ///< Of the whole benchmark.
  std::optional<std::int64_t> full_iterations = {};  ///< If its change shows only in so many.
};

/// Callgrind's counts for one iteration.
struct Profile {
  struct Part {
    std::string name;
    Counts counts;
    // Only for a line.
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
  std::set<OwnAddress> executed = {};
  std::set<std::string> inlined = {};        ///< The keys of the functions that ran within another.
  std::map<std::string, double> calls = {};  ///< By the key of the function that is called.
};

/// All that was measured of one benchmark. The time or the counts may be missing.
struct ProfilePair {
  std::string benchmark;
  Profile before = {};
  Profile after = {};
  TimeProfile time = {};

  [[nodiscard]] bool has_counts() const { return after.total.instructions > 0; }
};

}  // namespace friends4::bench
