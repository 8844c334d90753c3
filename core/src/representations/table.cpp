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
       "bit planes in tiles, of which only the changed ones play",
       play_bitplanes,
       {max_side, max_side},
       bitplanes_builds},
      {"simd",
       "bit planes with a vector lane for each column",
       play_simd,
       {simd_max_side, simd_max_side},
       simd_builds},
      {"simd-64",
       "the same with 64-bit lanes",
       play_simd_64,
       {simd_64_max_side, simd_64_max_side},
       simd_64_builds},
      {"auto", "the first of simd, simd-64 and bitplanes that fits: what solve uses", play_auto},
  };
  return table;
}

const Representation& find_representation(std::string_view name) {
  static const std::vector<Representation> builds = representation_builds();
  const bool names_a_build = name.find('@') != std::string_view::npos;
  std::string names;
  for (const Representation& each : names_a_build ? builds : representations()) {
    if (each.name == name) return each;
    names += (names.empty() ? "" : ", ") + each.name;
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
