// All that the regression tools know of friends4 itself. Version 1.0 had no friends4.json, so in a
// checkout of it this stands in for one.
#pragma once

namespace friends4::bench::old_releases {

inline constexpr const char* telltale_file = "core/include/friends4/friends4.hpp";

inline constexpr const char* project_file = R"({
  "target": "friends4-benchmarks",
  "cmake_args": ["-DFRIENDS4_TESTS=OFF"],
  "filter": "/random-4/30x30$|^(simd|call/solution)/.*/30x30$|^simd-64/(random-2|random-26|deep)/64x64$|^bitplanes/(random-2|random-8|deep)/300x300$|^batch-on-2/"
})";

}  // namespace friends4::bench::old_releases
