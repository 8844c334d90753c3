// simd: boards of up to 32x32 on Highway. This file chooses between the two kernels in simd/.
#include "core/src/representations/bits/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/src/representations/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace friends4::HWY_NAMESPACE {
namespace {

#include "core/src/representations/bits/pext-inl.hpp"
#include "core/src/representations/bits/strip-inl.hpp"

#include "core/src/representations/bits/coding-inl.hpp"
#include "core/src/representations/simd/first_look-inl.hpp"

#include "core/src/representations/simd/lanes-inl.hpp"
#include "core/src/representations/simd/sparse-inl.hpp"

struct LanesAttempt {
  const Board& board;
  int max_rounds;
  Board* after;
  Outcome outcome;

  template <class Coding>
  HWY_INLINE bool operator()(const Coding& coding) {
    return board.columns() <= 8 ? attempt<8>(coding) : attempt<simd_max_side>(coding);
  }

  template <int Width, class Coding>
  HWY_NOINLINE bool attempt(Coding coding) {
    Lanes<Coding::planes, Width> game;
    if (!game.pack(board, coding)) return false;
    outcome = game.play(board.rows(), max_rounds);
    if (after != nullptr) *after = game.unpack(board.size(), coding);
    return true;
  }
};

// Each path is a function of its own, so that the short ones do not pay for the long ones' frames.

HWY_NOINLINE Outcome with_many_squares(const Board& board, int max_rounds, Board* after) {
  LanesAttempt lanes{board, max_rounds, after, {}};
  if (try_palette(board, lanes)) return lanes.outcome;
  if (!suits_sample(board, LowBits<3>()) || !lanes(LowBits<3>())) lanes(AnyColours());
  return lanes.outcome;
}

HWY_NOINLINE Outcome with_few_squares(const Board& board, int max_rounds, Board* after,
                                      ColumnBits marked) {
  return Sparse(board, marked).play(max_rounds, after);
}

// With squares in more pairs of columns than this, planes repay their conversion.
constexpr int most_sparse_pairs = 5;

Outcome simd(const Board& board, int max_rounds, Board* after) {
  // Few colours mean many squares, so such a board goes to planes without a first look.
  LanesAttempt lanes{board, max_rounds, after, {}};
  if (try_low_bits(board, lanes)) return lanes.outcome;

  const ColumnBits marked = pairs_with_squares(board);
  if (marked == 0 && after == nullptr) return {};
  return std::popcount(marked) <= most_sparse_pairs
             ? with_few_squares(board, max_rounds, after, marked)
             : with_many_squares(board, max_rounds, after);
}

}  // namespace
}  // namespace friends4::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace friends4 {

HWY_EXPORT(simd);

Outcome play_simd(const Board& board, int max_rounds, Board* after) {
  return HWY_DYNAMIC_DISPATCH(simd)(board, max_rounds, after);
}

std::vector<Build> simd_builds() { return runnable_builds(HWY_DISPATCH_TABLE(simd)); }

}  // namespace friends4
#endif
