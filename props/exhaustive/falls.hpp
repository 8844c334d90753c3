// Exposes each way in which the vector kernels let blocks fall, so that a check can pick the holes.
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
  std::string_view name;            ///< Such as "lanes, by shifts".
  /// False for code that relies on holes coming in runs of two or more, as squares leave them.
  bool handles_single_holes = false;
  /// Lets full columns fall into `holes`.
  void (*close)(Columns& columns, const ColumnWords& holes) = nullptr;
};

std::vector<FallMethod> fall_methods_on_this_cpu();

}  // namespace friends4::props
