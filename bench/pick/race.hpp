// Plans the pools, builds the users' solutions and races the contenders. timing.hpp has the terms.
#pragma once

#include "core/support/files.hpp"
#include "options.hpp"
#include "props/solution/cpp_build.hpp"
#include "timing.hpp"

namespace friends4::bench {

/// Returns a pool for the --boards file, for each size class in it, and for each workload and size.
std::vector<Pool> plan_pools(const PickOptions& options);

/// A contender. Exactly one of the three pointers is set.
struct Solver {
  std::string name;
  const Representation* representation = nullptr;
  props::SolutionEntry user_solution = nullptr;
  int (*library_solution)(int m, int n, const std::vector<std::string>& rows) = nullptr;
};

struct RacePlan {
  double seconds = 0;      ///< For all contenders together. A very slow contender may take more.
  bool from_rows = false;  ///< Whether the time includes making a Board from strings.
  /// Whether boards differ little in cost. If not, slices are made longer, to average over more.
  bool uniform_boards = true;
  std::function<void(double)> progress = [](double /*fraction*/) {};
};

/// Times each contender on the boards. Throws Finding if an answer differs from that of `solve`.
std::vector<Timing> race(std::span<const Solver> contenders, std::span<const Board> boards,
                         const RacePlan& plan);

/// Returns how many times as fast the solution answers a board when it sees it a second time.
double speedup_on_repeat(props::SolutionEntry solution, std::span<const Board> pool);

struct BuiltSolution {
  std::string name;
  std::shared_ptr<support::ScratchFolder> folder = std::make_shared<support::ScratchFolder>();
  std::string library = *folder / "solution.so";
  std::string why_refused = {};  ///< Empty while it can be ranked.
};

/// Builds and checks each --solution. If one cannot be ranked, this prints why.
std::vector<BuiltSolution> build_solutions(const PickOptions& options);

/// Races `ours` and the users' solutions, which take boards up to `limit` and run only in a child
/// process. If a solution fails there, this sets its `why_refused` and races again without it.
std::vector<Timing> race_with_solutions(const std::vector<Solver>& ours,
                                        std::vector<BuiltSolution>& solutions, Size limit,
                                        std::span<const Board> pool, const RacePlan& plan);

}  // namespace friends4::bench
