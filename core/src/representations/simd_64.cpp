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

#include "core/src/representations/bits/pext-inl.hpp"
#include "core/src/representations/bits/strip-inl.hpp"

#include "core/src/representations/bits/coding-inl.hpp"
#include "core/src/representations/bits/look-inl.hpp"
#include "core/src/representations/bits/word-inl.hpp"

template <class Coding>
class Words {
 public:
  /// False if the board has a cell that the coding cannot hold.
  HWY_INLINE bool pack(Cells board, const Coding& coding) {
    const Word rows = rows_below(board.size.rows);
    const Cell* cells = board.data;
    Word all_strays = 0;
    for (int column = 0; column < board.size.columns; ++column, cells += board.size.rows) {
      const auto low = coding.pack(Strip::load(cells));
      const auto high = coding.pack(Strip::load(cells + Strip::height));
      for (int plane = 0; plane < blocks; ++plane)
        planes_[plane][column] = join(low.planes[plane], high.planes[plane]);
      const Word strays = join(low.strays.bits(), high.strays.bits()) & rows;
      planes_[blocks][column] = rows & ~strays;
      all_strays |= strays;
    }
    for (Plane& plane : planes_) hn::StoreU(hn::Zero(Tag()), Tag(), &plane[board.size.columns]);
    return Coding::planes == AnyColours::planes || all_strays == 0;
  }

  template <bool ByPext>
  HWY_INLINE Outcome play(int columns, int max_rounds) {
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

  HWY_NOINLINE void unpack(Size size, const Coding& coding, Board& after) const {
    Cell* floor = BoardWriter::write(after, size);
    for (int column = 0; column < size.columns; ++column, floor += size.rows) {
      for (int row = 0; row < size.rows; row += Strip::height) {
        const auto bits = [&](int plane) {
          return static_cast<RowBits>(planes_[plane][column] >> row);
        };
        unpack_strip(coding, bits, bits(blocks)).store(floor + row);
      }
    }
  }

 private:
  using Tag = hn::CappedTag<Word, 4>;
  static constexpr int lanes = static_cast<int>(hn::MaxLanes(Tag()));
  static constexpr int blocks = Coding::planes;  // The last plane is set where a block stands.
  using Plane = std::array<Word, simd_64_max_side + lanes>;  // With empty columns to the right.

  /// Marks the lower left block of each square beside a changed column, as docs/kernel.md draws it.
  /// Returns a bit for each column that has such a block.
  HWY_INLINE Word mark(Word changed) {
    Word marked = 0;
    const int end = word_rows - std::countl_zero(changed);
    for (int column = std::countr_zero(changed | (changed >> 1)); column < end; column += lanes) {
      const auto own = [&](int plane)
                           HWY_ATTR { return hn::LoadU(Tag(), &planes_[plane][column]); };
      const auto right = [&](int plane)
                             HWY_ATTR { return hn::LoadU(Tag(), &planes_[plane][column + 1]); };
      auto level = hn::And(own(blocks), right(blocks));
      auto unlike_above = hn::Zero(Tag());
      for (int plane = 0; plane < blocks; ++plane) {
        level = hn::AndNot(hn::Xor(own(plane), right(plane)), level);
        unlike_above = hn::Or(unlike_above, hn::Xor(own(plane), hn::ShiftRight<1>(own(plane))));
      }
      const auto squares = hn::AndNot(unlike_above, hn::And(level, hn::ShiftRight<1>(level)));
      hn::StoreU(squares, Tag(), &squares_[column + 1]);
      Word found = 0;
      hn::StoreMaskBits(Tag(), hn::Not(hn::Eq(squares, hn::Zero(Tag()))),
                        reinterpret_cast<std::uint8_t*>(&found));
      marked |= found << column;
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
    Words<Coding> game;
    if (!game.pack(cells, coding)) return false;
    outcome = has_fast_pext() ? game.template play<true>(board.columns(), max_rounds)
                              : game.template play<false>(board.columns(), max_rounds);
    if (after != nullptr) game.unpack(board.size(), coding, *after);
    return true;
  };
  if (try_low_bits(cells, attempt) || try_palette(cells, attempt)) return outcome;
  if (after != nullptr || may_have_square(cells, 0, cells.size.columns)) attempt(AnyColours());
  return outcome;
}

}  // namespace
}  // namespace friends4::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace friends4 {

HWY_EXPORT(simd_64);

Outcome play_simd_64(const Board& board, int max_rounds, Board* after) {
  static const Kernel best = entry_for(HWY_DISPATCH_TABLE(simd_64));
  return best(board, max_rounds, after);
}

std::vector<Build> simd_64_builds() { return runnable_builds(HWY_DISPATCH_TABLE(simd_64)); }

}  // namespace friends4
#endif
