// Each way in which the vector kernels close holes, to be called with any holes.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace friends4::props {

/// A word for each of 32 columns. Bit 0 is the floor.
using ColumnWords = std::array<std::uint32_t, 32>;

struct Columns {  // Plane p has bit p of each block's colour.
  std::array<ColumnWords, 5> planes;
  ColumnWords blocks;  ///< Set where a block stands. Elsewhere the planes mean nothing.
};

struct FallMethod {
  std::vector<std::string> builds;  ///< The builds that use this code.
  std::string_view way;
  /// Squares leave holes in runs of two or more. False for code that relies on this.
  bool handles_single_holes = false;
  /// Lets full columns fall into `holes`.
  void (*close)(Columns& columns, const ColumnWords& holes) = nullptr;
};

std::vector<FallMethod> fall_methods_on_this_cpu();

}  // namespace friends4::props
