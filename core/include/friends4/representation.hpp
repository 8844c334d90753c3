#pragma once

#include <friends4/board.hpp>

#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace friends4 {

struct Outcome {
  int removed = 0;
  int rounds = 0;  ///< Counts only the rounds that removed something.

  bool operator==(const Outcome&) const = default;
};

inline constexpr int all_rounds = std::numeric_limits<int>::max();

/// Plays at most `max_rounds` on a board that fits, and stores what is left in `after` if that is
/// not null. One function serves all uses, so the code that is checked is the code that is timed.
using Kernel = Outcome (*)(const Board& board, int max_rounds, Board* after);

/// The environment variable that limits the library to an instruction set, such as AVX2. It is
/// read once. If it names an unknown one, each use of the library throws std::invalid_argument.
inline constexpr const char* cpu_variable = "FRIENDS4_CPU";

/// A kernel as compiled for one instruction set.
struct Build {
  std::string_view instruction_set;
  Kernel kernel = nullptr;
};

/// One way to hold a board while it is played.
struct Representation {
  std::string name;
  std::string_view idea;
  Kernel kernel = nullptr;
  Size max_size = {max_side, max_side};
  /// Lists the builds that this CPU can run, best first. Null where there is only one.
  std::vector<Build> (*builds)() = nullptr;

  [[nodiscard]] bool fits(Size size) const {
    return size.rows <= max_size.rows && size.columns <= max_size.columns;
  }
};

/// Lists all representations, for the benchmarks, fuzzers and properties. `auto` is the last.
std::span<const Representation> representations();

/// Finds a representation, or a build such as "simd@AVX2". For an unknown name it throws
/// std::invalid_argument, which lists the valid ones.
const Representation& find_representation(std::string_view name);

/// Like `representations`, but with a row for each build that this CPU can run, named like
/// "simd@AVX2".
std::vector<Representation> representation_builds();

}  // namespace friends4
