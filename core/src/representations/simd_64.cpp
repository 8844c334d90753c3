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
    for (int column = 0; column < board.size.columns; column += stack_width) {
      const auto words = [&](int plane) { return &planes_[plane][column]; };
      if (!pack_words(board, column, 0, coding, words)) return false;
    }
    for (Plane& plane : planes_)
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
      changed = marked | (marked << 1);
      for (Word left = changed; left != 0; left &= left - 1) {
        const int column = std::countr_zero(left);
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
  static constexpr int blocks = Planes;  // The last plane is set where a block stands.
  using Plane =
      std::array<Word, simd_64_max_side + stack_width>;  // With empty columns to the right.

  /// Marks the lower left block of each square beside a changed column, as docs/kernel.md draws it.
  /// Returns a bit for each column that has such a block.
  HWY_INLINE Word mark(Word changed) {
    Word marked = 0;
    const int end = word_rows - std::countl_zero(changed);
    for (int column = std::countr_zero(changed | (changed >> 1)); column < end;
         column += stack_width) {
      const auto own = [&](int plane)
                           HWY_ATTR { return hn::LoadU(WordTag(), &planes_[plane][column]); };
      const auto right = [&](int plane)
                             HWY_ATTR { return hn::LoadU(WordTag(), &planes_[plane][column + 1]); };
      auto level = hn::And(own(blocks), right(blocks));
      auto unlike_above = hn::Zero(WordTag());
      for (int plane = 0; plane < blocks; ++plane) {
        level = hn::AndNot(hn::Xor(own(plane), right(plane)), level);
        unlike_above = hn::Or(unlike_above, hn::Xor(own(plane), hn::ShiftRight<1>(own(plane))));
      }
      const auto squares = hn::AndNot(unlike_above, hn::And(level, hn::ShiftRight<1>(level)));
      hn::StoreU(squares, WordTag(), &squares_[column + 1]);
      marked |= bits_of(WordTag(), hn::Not(hn::Eq(squares, hn::Zero(WordTag())))) << column;
    }
    return marked;
  }

  /// The holes that the squares on both sides leave in a column.
  [[nodiscard]] HWY_INLINE Word vanish(int column) const {
    const Word lower_holes = squares_[column] | squares_[column + 1];
    return lower_holes | (lower_holes << 1);
  }

  template <bool ByPext>
  HWY_INLINE void fall(int column, Word holes) {
    std::array<Word, blocks + 1> words;
    for (int plane = 0; plane <= blocks; ++plane) words[plane] = planes_[plane][column];
    words = close_holes<ByPext>(words, holes);
    for (int plane = 0; plane <= blocks; ++plane) planes_[plane][column] = words[plane];
  }

  std::array<Plane, blocks + 1> planes_;
  Plane squares_;  // Entry i is for the columns i - 1 and i.
};

Outcome simd_64(const Board& board, int max_rounds, Board* after) {
  const Cells cells = cells_of(board);
  Outcome outcome;
  const auto attempt = [&]<class Coding>(const Coding& coding) HWY_ATTR {
    Words<Coding::planes> game;
    if (!game.pack(cells, coding)) return false;
    outcome = has_fast_pext() ? game.template play<true>(board.columns(), max_rounds)
                              : game.template play<false>(board.columns(), max_rounds);
    if (after != nullptr) game.unpack(board.size(), coding, *after);
    return true;
  };
  if (try_few_colours(cells, attempt)) return outcome;
  if (after != nullptr || may_have_square(cells, 0, cells.size.columns)) attempt(AnyColours());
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
