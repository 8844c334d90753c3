#include <friends4/representation.hpp>

#include "kernels.hpp"

namespace friends4 {

std::span<const Representation> representations() {
  static const std::vector<Representation> table{
      {"column-lists", "a list for each column, copied each round", play_column_lists},
      {"column-stacks", "a list for each column, compacted in place", play_column_stacks},
      {"grid-queue", "a char grid whose columns drain through a queue", play_grid_queue},
      {"grid", "a char grid, compacted in place: the baseline", play_grid},
      {"bitplanes",
       "machine words for each column and colour bit",
       play_bitplanes,
       {max_side, max_side},
       bitplanes_builds},
      {"simd",
       "bit planes with a vector lane for each column",
       play_simd,
       {simd_max_side, simd_max_side},
       simd_builds},
      {"auto", "simd where the board fits, else bitplanes: what solve uses", play_auto},
  };
  return table;
}

const Representation& find_representation(std::string_view name) {
  std::string names;
  for (const Representation& representation : representations()) {
    if (representation.name == name) return representation;
    names += (names.empty() ? "" : ", ") + representation.name;
  }
  throw std::invalid_argument("no representation is called '" + std::string(name) +
                              "'; choose from " + names);
}

std::vector<Representation> representation_builds() {
  std::vector<Representation> rows;
  for (const Representation& representation : representations()) {
    if (representation.builds == nullptr) {
      rows.push_back(representation);
      continue;
    }
    for (const Build& build : representation.builds()) {
      rows.push_back({representation.name + "@" + std::string(build.instruction_set),
                      representation.idea, build.kernel, representation.max_size});
    }
  }
  return rows;
}

}  // namespace friends4
