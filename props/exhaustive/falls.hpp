// Each way in which the vector kernels close holes, to be called with any holes.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace friends4::props {

/// One for each of 32 columns. Bit 0 is the floor.
using ColumnWords = std::array<std::uint32_t, 32>;

struct Columns {
  std::array<ColumnWords, 5> planes;
  ColumnWords blocks;  ///< Set where a block stands. Elsewhere the planes mean nothing.
};

struct Fall {
  std::vector<std::string> builds;  ///< Those that have this code.
  std::string_view way;
  /// Squares leave holes in runs of two or more. Code that counts on that meets no others.
  bool takes_lone_holes = false;
  /// The columns start full.
  void (*close)(Columns& columns, const ColumnWords& holes) = nullptr;
};

/// In every build that this CPU can run.
std::vector<Fall> all_falls();

}  // namespace friends4::props
