// Compiles the kernels' own files for each of their targets, and reaches in for the one step.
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

// The kernels name this struct as a friend.
struct ExhaustiveCheck {
  using Game = Lanes<planes, Strip::height>;

  // Columns fall independently, so it does not matter which lane gets which column.
  template <bool ByShifts>
  static void in_lanes(Columns& columns, const ColumnWords& holes) {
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

  static void in_bytes(Columns& columns, const ColumnWords& holes) {
    const auto first_column = [&](int plane) {
      return plane < planes ? columns.planes[plane][0] : columns.blocks[0];
    };
    const Strip full = unpack_strip(AnyColours(), first_column);
    for (std::size_t column = 0; column < holes.size(); ++column) {
      if (holes[column] == 0) continue;
      const Strip left = Sparse::fall(full, holes[column]);
      for (int plane = 0; plane < planes; ++plane) columns.planes[plane][column] = left.bits(plane);
      columns.blocks[column] = ~left.bits();
    }
  }

  template <bool ByPext>
  static void in_words(Columns& columns, const ColumnWords& holes) {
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

void add_falls(std::vector<props::Fall>& falls) {
  const std::string target = hwy::TargetName(HWY_TARGET);
  const std::vector<std::string> simd{"simd@" + target};
  const std::vector<std::string> with_words{"simd-64@" + target, "bitplanes@" + target};
  falls.push_back({simd, "lanes, by shifts", true, ExhaustiveCheck::in_lanes<true>});
  falls.push_back({simd, "bytes", false, ExhaustiveCheck::in_bytes});
  falls.push_back({with_words, "words, by shifts", false, ExhaustiveCheck::in_words<false>});
  if (!has_fast_pext()) return;
#if FRIENDS4_HAS_PEXT
  falls.push_back({simd, FRIENDS4_WIDE ? "lanes, by drops" : "lanes, by pext", true,
                   ExhaustiveCheck::in_lanes<false>});
#endif
  falls.push_back({with_words, "words, by pext", false, ExhaustiveCheck::in_words<true>});
}

}  // namespace
}  // namespace friends4::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace friends4 {

HWY_EXPORT(add_falls);

std::vector<props::Fall> props::all_falls() {
  std::vector<Fall> falls;
  for (const auto target : usable_targets())
    entry_for(HWY_DISPATCH_TABLE(add_falls), target)(falls);
  return falls;
}

}  // namespace friends4
#endif
