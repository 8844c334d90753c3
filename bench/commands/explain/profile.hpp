// Where the time and the instructions of a benchmark go, on each side.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "bench/measure/change.hpp"
#include "bench/run/callgrind_file.hpp"
#include "bench/run/sample.hpp"

namespace friends4::bench {

/// Identifies a function or a source line.
struct Label {
  std::string key;   ///< Stays the same from one revision to the next.
  std::string name;  ///< Is shown in reports.
};

/// A function's key is "NAME FILE". A line's key adds a newline and the line's position.
inline std::string function_of(const std::string& key) { return key.substr(0, key.find('\n')); }
inline bool is_line(const std::string& key) { return key != function_of(key); }

using TimeByKey = std::map<std::string, double>;
/// Each stack starts with its outermost function.
using TimeByStack = std::map<std::vector<std::string>, double>;
/// An instruction in the user's code: the binary's name without its folder, and the address.
using UserAddress = std::pair<std::string, std::uint64_t>;

/// The CPU nanoseconds per iteration, over a few samples. Batches are independent of each other,
/// since each comes from a new process.
struct TimeBatch {
  double total = 0;
  TimeByKey by_key = {};  ///< `total`, split among the functions, and again among the lines.
  std::map<std::vector<CodeAddress>, double> raw_stacks = {};  ///< The source of `by_key`.
};

/// One side's sampled times. The nth batches of OLD and NEW were sampled together.
struct TimeProfile {
  std::vector<TimeBatch> batches = {};
  std::map<std::string, std::string> names = {};    ///< Of each function and line, by its key.
  std::map<UserAddress, double> instructions = {};  ///< The time in each instruction.
  // The times of stacks are means over the batches, as fractions of OLD's whole time.
  TimeByStack stacks = {};       ///< These stacks hold the names of all functions.
  TimeByStack user_stacks = {};  ///< These hold the keys of the user's functions.
};

struct CountedCode {
  std::string name;
  Counts counts = {};
  // Only a line has these, for its disassembly.
  std::string binary = {};
  std::map<std::uint64_t, double> runs_by_address = {};
};

/// One side's counts from Callgrind, for one iteration.
struct CountProfile {
  Counts total = {};
  std::map<std::string, CountedCode> by_key = {};  ///< Each function and each line.
  std::set<UserAddress> executed = {};
  std::set<std::string> inlined = {};        ///< The keys of the functions that ran inlined.
  std::map<std::string, double> calls = {};  ///< The number of calls, by the callee's key.
};

struct Profile {
  TimeProfile time = {};
  CountProfile counted = {};
};

/// All that was measured of one benchmark. The times or the counts may be missing.
struct ProfilePair {
  std::string benchmark;
  Profile before = {};
  Profile after = {};
  Change timing = {};  ///< The whole benchmark's change, measured as `compare` does.
  /// The length of a full run, if the change shows only in full runs.
  std::optional<std::int64_t> full_iterations = {};

  [[nodiscard]] bool has_times() const { return !after.time.batches.empty(); }
  [[nodiscard]] bool has_counts() const { return after.counted.total.instructions > 0; }
};

}  // namespace friends4::bench
