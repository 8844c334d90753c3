// Measuring: short slices of each contender, interleaved, on one pool of boards.
#pragma once

#include "core/support/files.hpp"
#include "options.hpp"
#include "props/solution/cpp_build.hpp"
#include "timing.hpp"

namespace friends4::bench {

/// Returns a pool for the whole file, for each of its parts, and for each workload at each size.
std::vector<Pool> plan_pools(const PickOptions& options);

/// A contender. One pointer is set: to a representation, a user's solution, or our `solution`.
struct Solver {
  std::string name;
  const Representation* representation = nullptr;
  props::SolutionEntry solution = nullptr;
  int (*call)(int m, int n, const std::vector<std::string>& rows) = nullptr;
};

struct RacePlan {
  double seconds = 0;      ///< For all contenders together. A very slow contender may take more.
  bool from_rows = false;  ///< Whether the clock starts from strings, and not from a Board.
  /// Whether boards differ little in cost. If not, slices are as long as the time allows.
  bool uniform_boards = true;
  std::function<void(double)> progress = [](double /*fraction*/) {};
};

/// Throws Finding if a contender's answers differ from those of `solve`.
std::vector<Timing> race(std::span<const Solver> contenders, std::span<const Board> pool,
                         const RacePlan& plan);

/// Returns how many times as fast the solution answers a board when it sees it a second time.
double speedup_on_repeat(props::SolutionEntry solution, std::span<const Board> pool);

/// A user's solution, built as a shared library.
struct BuiltSolution {
  std::string name;
  std::shared_ptr<support::ScratchFolder> folder = std::make_shared<support::ScratchFolder>();
  std::string library = *folder / "solution.so";
  std::string why_refused = {};  ///< Empty while it can be ranked.
};

/// Builds and checks each file. If one cannot be ranked, this prints why.
std::vector<BuiltSolution> build_solutions(const PickOptions& options);

/// Races `ours` and the solutions, which take boards up to `limit`. Their code runs only in a child
/// process. A solution that fails there is refused from then on.
std::vector<Timing> race_with_solutions(const std::vector<Solver>& ours,
                                        std::vector<BuiltSolution>& solutions, Size limit,
                                        std::span<const Board> pool, const RacePlan& plan);

}  // namespace friends4::bench
