// Measuring: short slices of each contender, interleaved, on one pool of boards.
#pragma once

#include <friends4/friends4.hpp>

#include <functional>

#include "core/support/files.hpp"
#include "options.hpp"
#include "props/solution/cpp_build.hpp"
#include "props/solution/source_file.hpp"
#include "timing.hpp"

namespace friends4::bench {

struct Pool {
  Group group;
  /// Makes the boards when their turn comes, so that only one pool is in memory.
  std::function<std::vector<Board>()> boards;
};

/// The file whole, its parts, and each workload at each size.
std::vector<Pool> plan_pools(const PickOptions& options);

/// Of the boards and their places, whatever their order. The hashes of several pools add up.
std::uint64_t hash_of(std::span<const Board> boards, std::span<const std::size_t> places);

/// Has one of the three.
struct Solver {
  std::string name;
  const Representation* representation = nullptr;
  props::SolutionEntry solution = nullptr;                                    ///< A user's.
  int (*call)(int m, int n, const std::vector<std::string>& rows) = nullptr;  ///< Our `solution`.
};

struct RacePlan {
  double seconds = 0;  ///< For all contenders together. One that needs more for a board gets it.
  bool from_rows = false;  ///< Or else from a Board.
  /// Whether boards differ little in cost. If not, slices are as long as the time allows.
  bool uniform_boards = true;
  std::function<void(double)> progress = [](double /*fraction*/) {};
};

/// Throws Finding if a contender's answers differ from those of `solve`.
std::vector<Timing> race(std::span<const Solver> contenders, std::span<const Board> pool,
                         const RacePlan& plan);

/// How many times as fast it answers a board the second time.
double speedup_on_repeat(props::SolutionEntry solution, std::span<const Board> pool);

/// Users' solutions as contenders.
class Solutions {
 public:
  struct Built {
    std::string name;
    std::string library;
  };

  /// Checks each file and builds those that can be ranked. Of the others it prints why not.
  explicit Solutions(const PickOptions& options);

  [[nodiscard]] bool any_refused() const { return !refused_.empty(); }

  /// Races them among ours. Their code runs only in a child process, under limits. One that fails
  /// there is refused from then on.
  std::vector<Timing> race(const std::vector<Solver>& ours, std::span<const Board> pool,
                           const RacePlan& plan);

 private:
  Size limit_;
  std::optional<support::ScratchFolder> scratch_;
  std::vector<Built> built_;
  std::vector<Timing> refused_;
};

}  // namespace friends4::bench
