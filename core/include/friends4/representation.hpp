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

/// The environment variable that caps the library at one build, such as AVX2, as if the CPU had
/// nothing better. It is read once. If it names no build, each use throws std::invalid_argument.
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

/// The table that benchmarks, fuzzers and properties walk. `auto` is its last row.
std::span<const Representation> representations();

/// A representation, or a build such as "simd@AVX2". Throws std::invalid_argument, listing the
/// right names.
const Representation& find_representation(std::string_view name);

/// Like `representations`, but with a row for each build that this CPU can run, named like
/// "simd@AVX2".
std::vector<Representation> representation_builds();

}  // namespace friends4
