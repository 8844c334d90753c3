// simd: boards of up to 32x32 on Highway. This file chooses between the two kernels in simd/.
#include "targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "representations/simd.cpp"
#include <hwy/foreach_target.h>

#include "builds.hpp"
#include "kernels.hpp"
#include "representations/simd/lanes-inl.hpp"
#include "representations/simd/sparse-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace friends4::HWY_NAMESPACE {
namespace {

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
    PackedBoard<Coding::planes, Width> packed;
    if (!packed.pack(board, coding)) return false;
    outcome = Lanes<Coding::planes, Width>::play(packed, board.rows(), max_rounds);
    if (after != nullptr) *after = packed.unpack(board.size(), coding);
    return true;
  }
};

// With squares in more pairs of columns than this, planes repay their conversion.
constexpr int most_sparse_pairs = 6;

Outcome simd(const Board& board, int max_rounds, Board* after) {
  // Few colours mean many squares, so such a board goes to planes without a first look.
  LanesAttempt lanes{board, max_rounds, after, {}};
  if (try_few_planes(board, lanes)) return lanes.outcome;

  Sparse sparse;
  if (!sparse.scan(board)) {
    if (after != nullptr) *after = board;
    return {};
  }
  if (sparse.marked_pairs() <= most_sparse_pairs) return sparse.play(board, max_rounds, after);
  lanes(AnyColours());
  return lanes.outcome;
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
