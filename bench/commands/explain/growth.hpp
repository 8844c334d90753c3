// From two profiles to what grew and what shrank between them. No clock, no process and no
// printing.
#pragma once

#include "profile.hpp"

namespace friends4::bench {

// time_growth.cpp

struct TimeGrowth {
  Estimate growth;  ///< As a part of OLD's whole time.
  double old_nanoseconds = 0;
  double new_nanoseconds = 0;
  bool is_sure = false;  ///< The interval excludes zero, and the change is large enough to matter.
};

/// With fewer, an interval seldom says anything.
inline constexpr std::size_t fewest_batches = 4;

/// Of the whole benchmark, which has batches.
TimeGrowth whole_growth(const TimeProfile& profile, double alpha);

/// For each function or line that has a noticeable part of the time. They share
/// `rules.alarm_alpha`, and with those that have none they add up to the whole.
std::map<std::string, TimeGrowth> grow_time(const TimeProfile& profile,
                                            TimeShares::ByKey TimeShares::*parts, Rules rules);

/// A function, reached through the functions above it, with the time of all that it calls.
struct FlameNode {
  std::string name;
  double old_nanoseconds = 0;
  double new_nanoseconds = 0;
  std::vector<FlameNode> callees = {};
};

/// Merges the sampled stacks into one call tree, with the mean times of OLD and NEW in each node.
FlameNode build_flame(const std::string& benchmark, const std::vector<TimeBatch>& batches);

// moves.cpp

/// Time that only has another name now, by a rename or by inlining.
struct MovedTime {
  std::string from;
  std::string to;
  double part = 0;  ///< Of OLD's whole time.
};

/// Gives the two functions of each move one key, so that only what they gain or lose together
/// shows.
std::vector<MovedTime> merge_moved_functions(ProfilePair& pair);

/// Likewise for two contenders' own functions of one name, such as `Flat::find` and `Tree::find`.
void merge_namesakes(ProfilePair& pair);

// growth.cpp

/// Of a function or a line.
struct Growth {
  std::string key;
  std::string name;
  Counts before = {};
  Counts after = {};
  double work = 0;  ///< The growth of its counts, as a part of OLD's whole cost.
  std::optional<TimeGrowth> time = {};
  double part = 0;            ///< Of the whole change: the growth of its time, or else of its work.
  std::string inlining = {};  ///< "is no longer inlined" or "is now inlined", if that is the cause.

  [[nodiscard]] bool is_sure() const { return time && time->is_sure; }
};

/// In each list, those whose time surely changed come first, and the largest first.
struct Breakdown {
  std::vector<Growth> grew = {};
  std::vector<Growth> shrank = {};
};

/// One change, split among the functions, and again among the lines.
struct Causes {
  bool by_time = false;  ///< Or else by the work.
  double change = 0;
  Breakdown functions = {};
  Breakdown lines = {};

  /// The first of `leading`, or its caller if only its inlining has changed. There must be one.
  [[nodiscard]] const Growth& rewritten() const {
    const auto found = std::ranges::find(leading(), "", &Growth::inlining);
    return found == leading().end() ? leading().front() : *found;
  }
  /// The functions that changed as the whole did.
  [[nodiscard]] const std::vector<Growth>& leading() const {
    return (change < 0 && !functions.shrank.empty()) || functions.grew.empty() ? functions.shrank
                                                                               : functions.grew;
  }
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

struct BenchmarkGrowth {
  std::string name;
  std::optional<std::pair<Counts, Counts>> counts = {};  ///< Old and new.
  std::optional<TimeGrowth> time = {};
  Verdict verdict = Verdict::unsure;
  Causes causes = {};
  /// Where Callgrind ran other code than was sampled. Then `causes` has no counts.
  std::optional<Causes> counted_apart = {};
  std::vector<MovedTime> moves = {};
  /// In the hottest lines of the first function. The largest change is first.
  std::vector<InstructionChange> instructions = {};
  std::optional<FlameNode> flame = {};
  std::vector<std::pair<std::string, double>> steps = {};  ///< The part of the time in each.

  /// By more than the simulated misses vary with the code's place in memory.
  [[nodiscard]] bool counts_changed() const;
};

enum class Subject {
  revisions,   ///< One benchmark on two sides.
  contenders,  ///< Two benchmarks, whose own functions are no renames of each other.
  one,         ///< One benchmark on one side. All of it counts as growth from nothing.
};

struct Explanation {
  Subject subject = Subject::revisions;
  std::vector<BenchmarkGrowth> benchmarks = {};
  Causes causes = {};  ///< Means, in which each benchmark has the same say, however long it takes.
  std::vector<std::string> warnings = {};
};

/// `threshold` is the least change of a whole benchmark that matters. It merges moved functions.
Explanation find_growth(std::vector<ProfilePair>& pairs, double threshold,
                        Subject subject = Subject::revisions);

}  // namespace friends4::bench
