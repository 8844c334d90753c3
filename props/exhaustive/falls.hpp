// Each way in which the vector kernels close holes, to be called with any holes.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace friends4::props {

/// A word for each of 32 columns. Bit 0 is the floor.
using ColumnWords = std::array<std::uint32_t, 32>;

struct Columns {
  std::array<ColumnWords, 5> planes;
  ColumnWords blocks;  ///< Set where a block stands. Elsewhere the planes mean nothing.
};

struct Fall {
  std::vector<std::string> builds;  ///< The builds that use this code.
  std::string_view way;
  /// Squares leave holes in runs of two or more. Code that relies on that is given no single hole.
  bool takes_lone_holes = false;
  /// Lets full columns fall into `holes`.
  void (*close)(Columns& columns, const ColumnWords& holes) = nullptr;
};

/// Returns the ways to fall of every build that this CPU can run.
std::vector<Fall> all_falls();

}  // namespace friends4::props
