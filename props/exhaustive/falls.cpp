// Includes the kernels' sources for each instruction set, to call their private steps for falling.
#include "core/src/representations/bits/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "props/exhaustive/falls.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "falls.hpp"

HWY_BEFORE_NAMESPACE();
namespace friends4::HWY_NAMESPACE {
namespace {

#include "core/src/representations/bits/all-inl.hpp"

#include "core/src/representations/simd/first_look-inl.hpp"
#if FRIENDS4_WIDE
#include "core/src/representations/simd/wide-inl.hpp"
#endif

#include "core/src/representations/simd/lanes-inl.hpp"
#include "core/src/representations/simd/sparse-inl.hpp"

using props::Columns;
using props::ColumnWords;
constexpr int planes = AnyColours::planes;

// The kernels befriend this class. Each function wraps one way of falling as a `FallMethod::close`.
struct ExhaustiveCheck {
  using Game = Lanes<planes, Strip::height>;

  // The casts ignore the kernel's order of lanes, which is safe since columns fall independently.
  template <bool ByShifts>
  static void fall_in_lanes(Columns& columns, const ColumnWords& holes) {
    Game game({Strip::height, Strip::height});
    game.planes_ = std::bit_cast<decltype(game.planes_)>(columns.planes);
    auto marks = std::bit_cast<Game::Plane>(holes);
    auto removed = hn::Zero(Game::Tag());
    if constexpr (ByShifts) {
      game.drop_top_row(marks, removed);
      game.fall(marks, removed);
    } else {
#if FRIENDS4_WIDE
      game.fall_by_drops(marks, removed);
#elif FRIENDS4_HAS_PEXT
      game.drop_top_row(marks, removed);
      game.fall_by_pext(marks, removed);
#endif
    }
    columns.planes = std::bit_cast<decltype(columns.planes)>(game.planes_);
    columns.blocks = std::bit_cast<ColumnWords>(game.blocks_);
  }

  static void fall_in_bytes(Columns& columns, const ColumnWords& holes) {
    // All columns start alike, so the first one, unpacked to a byte for each cell, serves for all.
    const auto first_column_bits = [&](int plane) {
      return plane < planes ? columns.planes[plane][0] : columns.blocks[0];
    };
    const Strip full = unpack_strip(AnyColours(), first_column_bits);
    for (std::size_t column = 0; column < holes.size(); ++column) {
      if (holes[column] == 0) continue;
      const Strip kept = Sparse::fall(full, holes[column]);
      for (int plane = 0; plane < planes; ++plane) columns.planes[plane][column] = kept.bits(plane);
      columns.blocks[column] = ~kept.bits();  // `bits()` marks the empty cells.
    }
  }

  template <bool ByPext>
  static void fall_in_words(Columns& columns, const ColumnWords& holes) {
    for (std::size_t column = 0; column < holes.size(); ++column) {
      if (holes[column] == 0) continue;
      std::array<Word, planes + 1> words;
      for (int plane = 0; plane < planes; ++plane) words[plane] = columns.planes[plane][column];
      words.back() = columns.blocks[column];
      words = close_holes<ByPext>(words, holes[column]);
      for (int plane = 0; plane < planes; ++plane)
        columns.planes[plane][column] = static_cast<RowBits>(words[plane]);
      columns.blocks[column] = static_cast<RowBits>(words.back());
    }
  }
};

void add_fall_methods(std::vector<props::FallMethod>& methods) {
  using Check = ExhaustiveCheck;
  constexpr bool any_holes = true;
  constexpr bool runs_only = false;
  const std::string target = hwy::TargetName(HWY_TARGET);
  const std::vector<std::string> simd{"simd@" + target};
  const std::vector<std::string> word_builds{"simd-64@" + target, "bitplanes@" + target};
  methods.push_back({simd, "lanes, by shifts", any_holes, Check::fall_in_lanes</*ByShifts=*/true>});
  methods.push_back({simd, "bytes", runs_only, Check::fall_in_bytes});
  methods.push_back({word_builds, "words, by shifts", runs_only, Check::fall_in_words<false>});
  if (!has_fast_pext()) return;
#if FRIENDS4_HAS_PEXT
  methods.push_back({simd, FRIENDS4_WIDE ? "lanes, by drops" : "lanes, by pext", any_holes,
                     Check::fall_in_lanes</*ByShifts=*/false>});
#endif
  methods.push_back({word_builds, "words, by pext", runs_only, Check::fall_in_words<true>});
}

}  // namespace
}  // namespace friends4::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace friends4 {

HWY_EXPORT(add_fall_methods);

std::vector<props::FallMethod> props::fall_methods_on_this_cpu() {
  std::vector<FallMethod> methods;
  for (const auto target : usable_targets())
    entry_for(HWY_DISPATCH_TABLE(add_fall_methods), target)(methods);
  return methods;
}

}  // namespace friends4
#endif
