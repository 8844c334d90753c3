// simd-64: boards of up to 64x64, as bit planes with a 64-bit lane for each column. Vectors mark
// the squares of several columns at once, and then each changed column falls alone.
#include "core/src/representations/bits/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/src/representations/simd_64.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace friends4::HWY_NAMESPACE {
namespace {

#include "core/src/representations/bits/all-inl.hpp"

template <int Planes>
class Words {
 public:
  /// Fills the planes. Returns false if the board has a cell that the coding cannot hold.
  HWY_NOINLINE bool pack(Cells board, auto coding) {
    for (int column = 0; column < board.size.columns; column += words_per_vector) {
      const auto words = [&](int plane) { return &planes_[plane][column]; };
      if (!pack_words(board, column, 0, coding, words)) return false;
    }
    for (Plane& plane : planes_)  // `mark` reads past the last column, which must look empty.
      hn::StoreU(hn::Zero(WordTag()), WordTag(), &plane[board.size.columns]);
    return true;
  }

  template <bool ByPext>
  HWY_NOINLINE Outcome play(int columns, int max_rounds) {
    Outcome outcome;
    squares_[0] = 0;
    for (Word changed = rows_below(columns); outcome.rounds < max_rounds; ++outcome.rounds) {
      const Word marked = mark(changed);
      if (marked == 0) break;
      changed = marked | (marked << 1);  // A bit per column. Each square changes two columns.
      for (Word remaining = changed; remaining != 0; remaining &= remaining - 1) {
        const int column = std::countr_zero(remaining);
        const Word holes = vanish(column);
        outcome.removed += std::popcount(holes);
        fall<ByPext>(column, holes);
      }
    }
    return outcome;
  }

  HWY_INLINE void unpack(Size size, auto coding, Board& after) const {
    const auto word = [this](int plane, int column, int) { return planes_[plane][column]; };
    unpack_words(size, coding, word, after);
  }

 private:
  static constexpr int blocks_plane = Planes;  // The last plane is set where a block stands.
  using Plane = std::array<Word, simd_64_max_side + words_per_vector>;  // Padded on the right.

  /// Finds the squares in and beside the changed columns, and stores the lower left block of each
  /// in `squares_`. Returns a bit for each column that has such a block.
  HWY_INLINE Word mark(Word changed_columns) {
    Word marked = 0;
    const int end = word_rows - std::countl_zero(changed_columns);
    for (int column = std::countr_zero(changed_columns | (changed_columns >> 1)); column < end;
         column += words_per_vector) {
      const auto current = [&](int plane)
                               HWY_ATTR { return hn::LoadU(WordTag(), &planes_[plane][column]); };
      const auto right = [&](int plane)
                             HWY_ATTR { return hn::LoadU(WordTag(), &planes_[plane][column + 1]); };
      auto eq_right = hn::And(current(blocks_plane), right(blocks_plane));
      auto above_diff = hn::Zero(WordTag());
      for (int plane = 0; plane < blocks_plane; ++plane) {
        eq_right = hn::AndNot(hn::Xor(current(plane), right(plane)), eq_right);
        above_diff = hn::Or(above_diff, hn::Xor(current(plane), hn::ShiftRight<1>(current(plane))));
      }
      const auto squares = hn::AndNot(above_diff, hn::And(eq_right, hn::ShiftRight<1>(eq_right)));
      hn::StoreU(squares, WordTag(), &squares_[column + 1]);
      marked |= mask_bits(WordTag(), hn::Not(hn::Eq(squares, hn::Zero(WordTag())))) << column;
    }
    return marked;
  }

  /// Returns the holes in a column, from the squares that it shares with either neighbour.
  [[nodiscard]] HWY_INLINE Word vanish(int column) const {
    const Word lower_holes = squares_[column] | squares_[column + 1];
    return lower_holes | (lower_holes << 1);
  }

  template <bool ByPext>
  HWY_INLINE void fall(int column, Word holes) {
    std::array<Word, blocks_plane + 1> words;
    for (int plane = 0; plane <= blocks_plane; ++plane) words[plane] = planes_[plane][column];
    words = close_holes<ByPext>(words, holes);
    for (int plane = 0; plane <= blocks_plane; ++plane) planes_[plane][column] = words[plane];
  }

  std::array<Plane, blocks_plane + 1> planes_;
  Plane squares_;  // Entry i has a bit for the lower row of each square in columns i - 1 and i.
};

Outcome simd_64(const Board& board, int max_rounds, Board* after) {
  const Cells cells = cells_of(board);
  Outcome outcome;
  const auto play_in = [&]<class Coding>(const Coding& coding) HWY_ATTR {
    Words<Coding::planes> game;
    if (!game.pack(cells, coding)) return false;
    outcome = has_fast_pext() ? game.template play<true>(board.columns(), max_rounds)
                              : game.template play<false>(board.columns(), max_rounds);
    if (after != nullptr) game.unpack(board.size(), coding, *after);
    return true;
  };
  if (try_few_colours(cells, play_in)) return outcome;
  // `AnyColours` is costly to pack, so skip that if there is no square and no board to return.
  if (after != nullptr || may_have_square(cells, 0, cells.size.columns)) play_in(AnyColours());
  return outcome;
}

}  // namespace
}  // namespace friends4::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace friends4 {
FRIENDS4_EXPORT_KERNEL(simd_64)
}
#endif
