// The simd kernel for boards with many squares: bit planes, with a 32-bit lane for each column.
// docs/kernel.md works through an example.
#if defined(FRIENDS4_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FRIENDS4_LANES_INL
#undef FRIENDS4_LANES_INL
#else
#define FRIENDS4_LANES_INL
#endif

#include <friends4/representation.hpp>

#include "representations/simd/coding-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace friends4::HWY_NAMESPACE {

/// Up to `Width` columns as bit planes. The columns are dealt to the vectors in turn, so that a
/// column's right neighbour is the same lane of the next vector, and only the last needs a shuffle:
///
///     vector 0:  0  4  8 12 ...      vector 2:  2  6 10 14 ...
///     vector 1:  1  5  9 13 ...      vector 3:  3  7 11 15 ...
template <int Planes, int Width>
struct PackedBoard {
  using Tag = hn::CappedTag<RowBits, 8>;
  static constexpr int lanes = static_cast<int>(hn::MaxLanes(Tag()));
  static constexpr int vectors = Width / lanes;
  static constexpr int slot(int column) { return column % vectors * lanes + column / vectors; }

  using Plane = std::array<RowBits, Width>;
  alignas(32) std::array<Plane, Planes> planes{};
  alignas(32) Plane blocks;  ///< Set where a block stands. Elsewhere the planes mean nothing.

  /// False if the board has a cell that the coding cannot hold.
  template <class Coding>
  HWY_INLINE bool pack(const Board& board, const Coding& coding) {
    const RowBits rows = lowest_rows(board.rows());
    const int columns = board.columns();
    const std::size_t stride = board.rows();
    const Cell* cells = board.cells().data();
    fill_blocks(rows, columns);
    Strip strays = Strip::filled(0);
    FRIENDS4_UNROLL_COLUMNS
    for (int column = 0; column < Width; ++column, cells += stride) {
      if (column == columns) break;
      const Packed<Planes> packed = coding.pack(Strip::load(cells));
      for (int plane = 0; plane < Planes; ++plane)
        planes[plane][slot(column)] = packed.planes[plane];
      if constexpr (Planes == AnyColours::planes) {
        blocks[slot(column)] = rows & ~packed.strays.bits();
      } else {
        strays = strays | packed.strays;
      }
    }
    return (strays.bits() & rows) == 0;
  }

  template <class Coding>
  [[nodiscard]] HWY_NOINLINE Board unpack(Size size, const Coding& coding) const {
    std::array<Cell, std::size_t{Strip::height} * Width> cells;
    Cell* cell = cells.data();
    for (int column = 0; column < size.columns; ++column) {
      for (int row = 0; row < size.rows; ++row) {
        unsigned code = 0;
        for (int plane = 0; plane < Planes; ++plane) {
          code |= ((planes[plane][slot(column)] >> row) & 1) << plane;
        }
        *cell++ = ((blocks[slot(column)] >> row) & 1) != 0 ? coding.colour(code) : empty_cell;
      }
    }
    return Board::from_cells(size, {cells.data(), size.area()});
  }

 private:
  HWY_INLINE void fill_blocks(RowBits rows, int columns) {
    const hn::RebindToSigned<Tag> numbers;
    const auto first_columns = hn::Mul(hn::Iota(numbers, 0), hn::Set(numbers, vectors));
    for (int v = 0; v < vectors; ++v) {
      const auto on_board = hn::Lt(first_columns, hn::Set(numbers, columns - v));
      hn::Store(hn::IfThenElseZero(hn::RebindMask(Tag(), on_board), hn::Set(Tag(), rows)), Tag(),
                &blocks[slot(v)]);
    }
  }
};

/// Plays a PackedBoard in registers.
template <int Planes, int Width>
class Lanes {
  using Memory = PackedBoard<Planes, Width>;

 public:
  static HWY_NOINLINE Outcome play(Memory& board, int rows, int max_rounds) {
    Lanes game;
    for (int v = 0; v < vectors; ++v) {
      for (int plane = 0; plane < Planes; ++plane) {
        game.planes_[plane][v] = hn::Load(Tag(), &board.planes[plane][Memory::slot(v)]);
      }
      game.blocks_[v] = hn::Load(Tag(), &board.blocks[Memory::slot(v)]);
    }
    game.removed_ = hn::Zero(Tag());

    int rounds = 0;
    for (; rounds < max_rounds && game.mark(); ++rounds) {
      game.vanish(rows);
      game.fall();
    }

    for (int v = 0; v < vectors; ++v) {
      for (int plane = 0; plane < Planes; ++plane) {
        hn::Store(game.planes_[plane][v], Tag(), &board.planes[plane][Memory::slot(v)]);
      }
      hn::Store(game.blocks_[v], Tag(), &board.blocks[Memory::slot(v)]);
    }
    const auto removed = hn::GetLane(hn::SumOfLanes(Tag(), game.removed_));
    return {.removed = static_cast<int>(removed), .rounds = rounds};
  }

 private:
  using Tag = typename Memory::Tag;
  using Vector = hn::Vec<Tag>;
  static constexpr int lanes = Memory::lanes;
  static constexpr int vectors = Memory::vectors;
  using Plane = std::array<Vector, vectors>;

  /// Marks the lower left block of each square.
  HWY_INLINE bool mark() {
    Vector any = hn::Zero(Tag());
    for (int v = 0; v < vectors; ++v) {
      Vector unlike_right = hn::Zero(Tag());
      Vector unlike_above = hn::Zero(Tag());
      for (const Plane& plane : planes_) {
        unlike_right = hn::Or(unlike_right, hn::Xor(plane[v], right_of(plane, v)));
        unlike_above = hn::Or(unlike_above, hn::Xor(plane[v], hn::ShiftRight<1>(plane[v])));
      }
      Vector two_blocks = hn::And(blocks_[v], right_of(blocks_, v));
      // To the right of the very last column is the first one, come round.
      if (v == vectors - 1)
        two_blocks = hn::IfThenElseZero(hn::FirstN(Tag(), lanes - 1), two_blocks);
      const Vector pair_above = hn::ShiftRight<1>(hn::AndNot(unlike_right, two_blocks));
      marks_[v] = hn::AndNot(hn::Or(unlike_right, unlike_above), pair_above);
      any = hn::Or(any, marks_[v]);
    }
    return !is_zero(any);
  }

  /// Widens each mark to the four holes of its square.
  HWY_INLINE void vanish(int rows) {
    Vector left = rotate<lanes - 1>(marks_[vectors - 1]);
    for (Vector& own : marks_) {
      const Vector lower_holes = hn::Or(own, left);
      left = own;
      own = hn::Or(lower_holes, hn::Add(lower_holes, lower_holes));
    }
    if (HWY_LIKELY(rows < Strip::height)) return;
    // `fall` needs a bit above each run of holes. Nothing stands on the top row, so that can go
    // now.
    for (int v = 0; v < vectors; ++v) {
      shorten(v, hn::ShiftRight<31>(marks_[v]));
      marks_[v] = hn::And(marks_[v], hn::Set(Tag(), 0x7FFFFFFF));
    }
  }

  /// Each pass closes the lowest run of holes in every column. With the floor on the right:
  ///
  ///     holes        0110 0011 1000
  ///     from_start   1111 1111 1000    holes | -holes
  ///     carried      0110 0100 0000    holes - from_start: a carry runs through the run
  ///     next holes   0110 0000 0000    holes & carried
  ///     from_end     1111 1100 0000    next holes - carried
  ///
  /// The holes keep their places while the blocks move. So the test that ends the loop does not
  /// wait for the shifts, and a mispredicted exit is found while they are still under way.
  HWY_INLINE void fall() {
    Plane fallen;
    for (Vector& rows : fallen) rows = hn::Zero(Tag());
    Vector any;
    do {
      any = hn::Zero(Tag());
      for (int v = 0; v < vectors; ++v) {
        Vector& holes = marks_[v];
        const Vector from_start = hn::Or(holes, hn::Sub(hn::Zero(Tag()), holes));
        const Vector carried = hn::Sub(holes, from_start);
        holes = hn::And(holes, carried);
        any = hn::Or(any, holes);
        const Vector length = distance(from_start, hn::Sub(holes, carried));
        const Vector falling = hn::Shr(from_start, fallen[v]);
        for (Plane& plane : planes_) {
          plane[v] =
              hn::Or(hn::AndNot(falling, plane[v]), hn::And(falling, hn::Shr(plane[v], length)));
        }
        fallen[v] = hn::Add(fallen[v], length);
      }
    } while (!is_zero(any));
    for (int v = 0; v < vectors; ++v) shorten(v, fallen[v]);
  }

  HWY_INLINE void shorten(int v, Vector count) {
    blocks_[v] = hn::Shr(blocks_[v], count);
    removed_ = hn::Add(removed_, count);
  }

  /// The rows between the edges of two masks of ones above zeros. As numbers these are -2^i and
  /// -2^j, so as floats they differ in the exponent alone. AVX2 has no count of trailing zeros.
  static HWY_INLINE Vector distance(Vector from_lower, Vector from_higher) {
    return hn::ShiftRight<23>(hn::Sub(as_float(from_higher), as_float(from_lower)));
  }

  static HWY_INLINE Vector as_float(Vector bits) {
    const auto number = hn::BitCast(hn::RebindToSigned<Tag>(), bits);
    return hn::BitCast(Tag(), hn::ConvertTo(hn::RebindToFloat<Tag>(), number));
  }

  static HWY_INLINE Vector right_of(const Plane& plane, int v) {
    return v + 1 < vectors ? plane[v + 1] : rotate<1>(plane[0]);
  }

  /// Lane i takes the value of lane i + Steps, counted round.
  template <int Steps>
  static HWY_INLINE Vector rotate(Vector vector) {
    static constexpr auto sources = [] {
      std::array<std::int32_t, lanes> order{};
      for (int lane = 0; lane < lanes; ++lane) order[lane] = (lane + Steps) % lanes;
      return order;
    }();
    return hn::TableLookupLanes(vector, hn::SetTableIndices(Tag(), sources.data()));
  }

  static HWY_INLINE bool is_zero(Vector vector) {
    return hn::AllTrue(Tag(), hn::Eq(vector, hn::Zero(Tag())));
  }

  std::array<Plane, Planes> planes_;
  Plane blocks_;
  Plane marks_;
  Vector removed_;
};

}  // namespace friends4::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
