// The simd kernel for boards with few squares. The cells stay bytes, and a round touches only the
// columns that change, so a lone square does not pay for turning the whole board into planes.
#if defined(FRIENDS4_SPARSE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FRIENDS4_SPARSE_INL
#undef FRIENDS4_SPARSE_INL
#else
#define FRIENDS4_SPARSE_INL
#endif

#include <friends4/representation.hpp>

#include <bit>

#include "representations/simd/strip-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace friends4::HWY_NAMESPACE {

/// A bit for each column; bit 0 is the leftmost.
using ColumnBits = std::uint32_t;

/// A column, and where a block of it has its like on top.
struct PairedStrip {
  Strip cells;
  Strip pairs;

  static HWY_INLINE PairedStrip of(const Strip& cells, const Strip& above) {
    return {cells, without(equal(cells, above), cells)};
  }
  static HWY_INLINE PairedStrip of(const Strip& cells) { return of(cells, cells.lowered<1>()); }

  /// The lower row of each square.
  [[nodiscard]] HWY_INLINE RowBits squares_with(const PairedStrip& right) const {
    return (pairs & right.pairs & equal(cells, right.cells)).bits();
  }
};

class Sparse {
 public:
  /// The first round's marks, straight from the board. False if there is no square.
  HWY_INLINE bool scan(const Board& board) {
    const std::size_t stride = board.rows();
    const int columns = board.columns();
    // Above its top row a strip holds the next column's cells.
    const RowBits rows = lowest_rows(board.rows() - 1);
    const Cell* cells = board.cells().data();
    PairedStrip left = PairedStrip::of(Strip::load(cells), Strip::load(cells + 1));
    RowBits any = 0;
    FRIENDS4_UNROLL_COLUMNS
    for (int column = 1; column < Strip::height; ++column) {
      if (column == columns) break;
      cells += stride;
      const PairedStrip right = PairedStrip::of(Strip::load(cells), Strip::load(cells + 1));
      any |= squares(column - 1) = left.squares_with(right) & rows;
      left = right;
    }
    if (any == 0) return false;

    const hn::CappedTag<RowBits, 8> tag;
    for (int column = 0; column < Strip::height; column += static_cast<int>(hn::Lanes(tag))) {
      std::uint64_t bits = 0;
      hn::StoreMaskBits(tag, hn::Ne(hn::LoadU(tag, &squares(column)), hn::Zero(tag)),
                        reinterpret_cast<std::uint8_t*>(&bits));
      marked_ |= static_cast<ColumnBits>(bits) << column;
    }
    return true;
  }

  /// The pairs of columns that have a square.
  [[nodiscard]] HWY_INLINE int marked_pairs() const { return std::popcount(marked_); }

  /// Follows `scan`.
  HWY_INLINE Outcome play(const Board& board, int max_rounds, Board* after) {
    copy_columns(board);
    Outcome outcome;
    while (marked_ != 0 && outcome.rounds < max_rounds) {
      const int first = std::countr_zero(marked_);
      if (is_single(marked_) && is_single(squares(first))) {
        follow_lone_square(first, outcome, max_rounds);
        continue;
      }
      const ColumnBits changed = marked_ | (marked_ << 1);
      for (ColumnBits rest = changed; rest != 0; rest &= rest - 1) {
        const int index = std::countr_zero(rest);
        const RowBits holes = vanish(index);
        outcome.removed += std::popcount(holes);
        fall(column(index), holes);
      }
      ++outcome.rounds;
      mark(changed | (changed >> 1));
    }
    if (after != nullptr) *after = to_board(board.size());
    return outcome;
  }

 private:
  HWY_INLINE void mark(ColumnBits suspects) {
    marked_ = 0;
    for (; suspects != 0; suspects &= suspects - 1) {
      const int index = std::countr_zero(suspects);
      const RowBits level = equal(column(index), column(index + 1)).bits();
      squares(index) = level & (level >> 1) & PairedStrip::of(column(index)).pairs.bits();
      marked_ |= ColumnBits{squares(index) != 0} << index;
    }
  }

  HWY_INLINE RowBits vanish(int index) {
    const RowBits lower_holes = squares(index - 1) | squares(index);
    return lower_holes | (lower_holes << 1);
  }

  /// From the top down, so that the holes still to close keep their places.
  static HWY_INLINE void fall(Strip& cells, RowBits holes) {
    do {
      const int top = Strip::height - 1 - std::countl_zero(holes);
      const RowBits hole_below = holes & (RowBits{1} << top >> 1);
      cells = HWY_LIKELY(hole_below != 0) ? closed<2>(cells, top - 1) : closed<1>(cells, top);
      holes ^= (RowBits{1} << top) | hole_below;
    } while (holes != 0);
  }

  template <int Holes>
  static HWY_INLINE Strip closed(const Strip& cells, int lowest_hole) {
    return select(Strip::from_row(lowest_hole), cells.lowered<Holes>(), cells);
  }

  /// All three steps in registers, for as long as each round leaves one square in the same columns.
  HWY_INLINE void follow_lone_square(int index, Outcome& outcome, int max_rounds) {
    const PairedStrip outer_left = PairedStrip::of(column(index - 1));
    const PairedStrip outer_right = PairedStrip::of(column(index + 2));
    PairedStrip left{column(index), {}};
    PairedStrip right{column(index + 1), {}};
    RowBits inside = squares(index);
    RowBits to_left = 0;
    RowBits to_right = 0;
    do {
      left = PairedStrip::of(closed<2>(left.cells, std::countr_zero(inside)));
      right = PairedStrip::of(closed<2>(right.cells, std::countr_zero(inside)));
      outcome.removed += 4;
      inside = left.squares_with(right);
      to_left = outer_left.squares_with(left);
      to_right = right.squares_with(outer_right);
    } while (++outcome.rounds < max_rounds && (to_left | to_right) == 0 && is_single(inside));
    column(index) = left.cells;
    column(index + 1) = right.cells;
    squares(index - 1) = to_left;
    squares(index) = inside;
    squares(index + 1) = to_right;
    marked_ = (ColumnBits{to_left != 0} << index >> 1) | (ColumnBits{inside != 0} << index) |
              (ColumnBits{to_right != 0} << index << 1);
  }

  HWY_INLINE void copy_columns(const Board& board) {
    const Strip above_top = Strip::from_row(board.rows());
    const std::size_t stride = board.rows();
    const int columns = board.columns();
    const Cell* cells = board.cells().data();
    HWY_UNROLL(4)
    for (int index = 0; index < columns; ++index, cells += stride) {
      column(index) = Strip::load(cells) | above_top;
    }
    column(-1) = column(columns) = Strip::filled(empty_cell);
  }

  HWY_NOINLINE Board to_board(Size size) {
    std::array<Cell, std::size_t{Strip::height} * Strip::height> cells;
    const std::size_t stride = size.rows;
    for (int index = 0; index < size.columns; ++index) column(index).store(&cells[index * stride]);
    return Board::from_cells(size, {cells.data(), size.area()});
  }

  static HWY_INLINE bool is_single(std::uint32_t bits) {
    return bits != 0 && (bits & (bits - 1)) == 0;
  }

  // Both arrays start at index -1: with an empty column on either side, no edge needs a test.
  HWY_INLINE Strip& column(int index) { return columns_[index + 1]; }
  HWY_INLINE RowBits& squares(int index) { return squares_[index + 1]; }

  std::array<Strip, Strip::height + 2> columns_;
  std::array<RowBits, Strip::height + 1> squares_{};
  ColumnBits marked_ = 0;
};

}  // namespace friends4::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
