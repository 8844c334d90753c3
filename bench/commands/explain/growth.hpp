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

/// With fewer batches than this, an interval is usually too wide to be of use.
inline constexpr std::size_t fewest_batches = 4;

/// Returns the change of the whole benchmark's time. The pair must have batches or a `timing`.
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

/// Adds up the time by --step. In each stack, the innermost function that matches a step decides.
StepShares time_by_step(const TimeProfile& profile, const std::vector<NamedStep>& steps);

// moves.cpp

/// Time that went from one function to another because of a rename or a change of inlining.
struct MovedTime {
  std::string from;
  std::string to;
  double share = 0;  ///< As a fraction of OLD's whole time.
};

/// Finds the moves, and gives both functions of each the same key, so only their net change shows.
std::vector<MovedTime> merge_moved_functions(ProfilePair& pair);

/// Lets --between compare `Flat::find` with `Tree::find` in one row, by giving them one key.
void merge_namesakes(ProfilePair& pair);

// growth.cpp

/// How one function or line changed.
struct Growth {
  std::string key;
  std::string name;
  bool is_old_line = false;  ///< The name has OLD's line number, which in NEW may be another line.
  Counts before = {};
  Counts after = {};
  double cost_change = 0;  ///< The change of `Counts::cost`, as a fraction of OLD's whole cost.
  std::optional<TimeGrowth> time = {};
  double attributed_change = 0;  ///< The growth of `time` if `Causes::by_time`, or `cost_change`.
  std::string inlining = {};  ///< "is no longer inlined" or "is now inlined", if that is the cause.

  [[nodiscard]] bool is_sure() const { return time && time->is_sure; }
};

/// Each list is ordered: changes of inlining, sure changes of time, the rest. Larger comes first.
struct Breakdown {
  std::vector<Growth> grew = {};
  std::vector<Growth> shrank = {};
};

/// One change, split among the functions, and again among the lines.
struct Causes {
  bool by_time = false;  ///< Whether the changes are of sampled time, or of counted cost.
  double change = 0;
  Breakdown functions = {};
  Breakdown lines = {};

  [[nodiscard]] bool is_about_savings() const {
    return (change < 0 && !functions.shrank.empty()) || functions.grew.empty();
  }
  /// Returns the functions that the report is about, the most important first.
  [[nodiscard]] const std::vector<Growth>& main_causes() const {
    return is_about_savings() ? functions.shrank : functions.grew;
  }
  /// Returns the first main cause that is not a change of inlining, or else the very first.
  [[nodiscard]] const Growth& function_to_disassemble() const {
    const auto found = std::ranges::find(main_causes(), "", &Growth::inlining);
    return found == main_causes().end() ? main_causes().front() : *found;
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
  /// The causes by count, if Callgrind ran other code than was sampled. `causes` is then by time.
  std::optional<Causes> counted_apart = {};
  std::vector<MovedTime> moves = {};
  std::vector<InstructionChange> instructions = {};  ///< In `causes.function_to_disassemble()`.
  std::optional<FlameNode> flame = {};
  StepShares steps = {};
};

enum class Subject {
  revisions,   ///< One benchmark on two sides.
  contenders,  ///< Two benchmarks, whose functions must not be taken for renames of each other.
  one_side,    ///< One benchmark on one side. All of it counts as growth from nothing.
};

struct Explanation {
  Subject subject = Subject::revisions;
  std::vector<BenchmarkGrowth> benchmarks = {};
  Causes causes = {};  ///< The unweighted mean over the benchmarks.
  std::vector<std::string> warnings = {};
};

/// Attributes each benchmark's change to functions and lines, and averages over the benchmarks.
/// `threshold` is the least change that matters. This also merges moved functions in `pairs`.
Explanation find_growth(std::vector<ProfilePair>& pairs, double threshold, Subject subject);

}  // namespace friends4::bench
