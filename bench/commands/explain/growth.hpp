// Finds what grew and what shrank between two profiles. It runs nothing and prints nothing.
#pragma once

#include "core/project/project.hpp"
#include "profile.hpp"

namespace friends4::bench {

// time_growth.cpp

struct TimeGrowth {
  Estimate growth;  ///< As a fraction of OLD's whole time.
  double old_nanoseconds = 0;
  double new_nanoseconds = 0;
  bool is_sure = false;  ///< The interval excludes zero, and the change is large enough to matter.
};

/// An interval from fewer batches seldom says anything.
inline constexpr std::size_t fewest_batches = 4;

/// Returns the growth of the whole benchmark. The pair must have batches or a measured `timing`.
TimeGrowth whole_growth(const ProfilePair& pair, double alpha);

/// Returns the growth of each function and line that has a noticeable share of the time.
std::map<std::string, TimeGrowth> growth_by_key(const ProfilePair& pair, Rules rules);

/// A function in a call tree. Its times include those of its callees.
struct FlameNode {
  std::string name;
  double old_nanoseconds = 0;
  double new_nanoseconds = 0;
  std::vector<FlameNode> callees = {};
};

/// Merges the sampled stacks of both sides into one call tree.
FlameNode build_flame(const ProfilePair& pair);

// steps.cpp

/// The name of each step, and its share of the time.
using StepShares = std::vector<std::pair<std::string, double>>;

/// Each stack counts for the innermost of its functions that a step's pattern matches.
StepShares time_by_step(const TimeProfile& profile, const std::vector<NamedStep>& steps);

// moves.cpp

/// Time that has only changed its name, by a rename or by inlining.
struct MovedTime {
  std::string from;
  std::string to;
  double part = 0;  ///< As a fraction of OLD's whole time.
};

/// Gives the two functions of each move one key, so that only their net change shows.
std::vector<MovedTime> merge_moved_functions(ProfilePair& pair);

/// Gives one key to two contenders' functions of one name, such as `Flat::find` and `Tree::find`.
void merge_namesakes(ProfilePair& pair);

// growth.cpp

/// How one function or line changed.
struct Growth {
  std::string key;
  std::string name;
  Counts before = {};
  Counts after = {};
  double work = 0;  ///< The growth of its counted cost, as a fraction of OLD's whole cost.
  std::optional<TimeGrowth> time = {};
  double part = 0;            ///< The growth of its time if `Causes::by_time`, and else `work`.
  std::string inlining = {};  ///< "is no longer inlined" or "is now inlined", if that is the cause.

  [[nodiscard]] bool is_sure() const { return time && time->is_sure; }
};

/// Each list has changes of inlining first, then sure changes of time, then the rest, each by size.
struct Breakdown {
  std::vector<Growth> grew = {};
  std::vector<Growth> shrank = {};
};

/// One change, split among the functions, and again among the lines.
struct Causes {
  bool by_time = false;  ///< If it is false, the change and its parts are in counted cost.
  double change = 0;
  Breakdown functions = {};
  Breakdown lines = {};

  [[nodiscard]] bool savings_lead() const {
    return (change < 0 && !functions.shrank.empty()) || functions.grew.empty();
  }
  /// Returns the functions that changed in the same direction as the whole.
  [[nodiscard]] const std::vector<Growth>& leading() const {
    return savings_lead() ? functions.shrank : functions.grew;
  }
  /// Returns the first leading function whose inlining did not change, or else the very first.
  [[nodiscard]] const Growth& rewritten() const {
    const auto found = std::ranges::find(leading(), "", &Growth::inlining);
    return found == leading().end() ? leading().front() : *found;
  }
};

/// How often the instructions of one mnemonic ran, with the hottest of them as an example.
struct InstructionCount {
  std::string example;
  double runs = 0;
};

struct InstructionChange {
  InstructionCount before;
  InstructionCount after;
};

struct BenchmarkGrowth {
  std::string name;
  std::optional<std::pair<Counts, Counts>> counts = {};  ///< Old and new.
  bool counts_changed = false;
  std::optional<TimeGrowth> time = {};
  Verdict verdict = Verdict::unsure;
  Causes causes = {};
  /// If Callgrind ran other code than was sampled, the counts are here and not in `causes`.
  std::optional<Causes> counted_apart = {};
  std::vector<MovedTime> moves = {};
  std::vector<InstructionChange> instructions = {};  ///< Those of `causes.rewritten()`.
  std::optional<FlameNode> flame = {};
  StepShares steps = {};
};

enum class Subject {
  revisions,   ///< One benchmark on two sides.
  contenders,  ///< Two benchmarks, whose functions must not be taken for renames of each other.
  one,         ///< One benchmark on one side. All of it counts as growth from nothing.
};

struct Explanation {
  Subject subject = Subject::revisions;
  std::vector<BenchmarkGrowth> benchmarks = {};
  Causes causes = {};  ///< The mean over the benchmarks, which all weigh the same.
  std::vector<std::string> warnings = {};
};

/// Also merges moved functions in `pairs`. `threshold` is the least change that matters.
Explanation find_growth(std::vector<ProfilePair>& pairs, double threshold,
                        Subject subject = Subject::revisions);

}  // namespace friends4::bench
