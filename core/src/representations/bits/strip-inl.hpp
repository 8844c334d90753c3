// Strip: 32 cells of one column, in as many vectors as the instruction set needs.

// True for AVX2 and better, where a strip fits in one vector.
#define FRIENDS4_HAS_AVX2 (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2)

// True where vectors have 512 bits. Earlier AVX-512 lacks the byte lookup and the popcount.
#define FRIENDS4_WIDE (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL)

// Unrolls a loop over columns if a strip is one vector. Otherwise that only bloats the code.
#define FRIENDS4_UNROLL_COLUMNS FRIENDS4_UNROLL((FRIENDS4_HAS_AVX2 ? 32 : 1))

namespace hn = hwy::HWY_NAMESPACE;

/// A bit for each cell of a strip; bit 0 is the lowest cell.
using RowBits = std::uint32_t;

inline constexpr int empty_bit = 7;  // Set in an empty cell, and in no block.

/// A mask of the lowest `count` rows, for 0 to 32.
HWY_INLINE RowBits lowest_rows(int count) {
  return static_cast<RowBits>((std::uint64_t{1} << count) - 1);
}

template <class Tag>
HWY_INLINE std::uint64_t mask_bits(Tag tag, hn::Mask<Tag> mask) {
  std::uint64_t bit_per_lane = 0;
  hn::StoreMaskBits(tag, mask, reinterpret_cast<std::uint8_t*>(&bit_per_lane));
  return bit_per_lane;
}

template <class Vector, class Tag = hn::DFromV<Vector>>
HWY_INLINE hn::TFromV<Vector> or_of_lanes(Vector vector) {
  if constexpr (const hn::Half<Tag> half; hn::MaxLanes(Tag()) > 1)
    return or_of_lanes(hn::Or(LowerHalf(half, vector), UpperHalf(half, vector)));
  return hn::GetLane(vector);
}

/// Returns a table, built at compile time, whose element i is `entry(i)`.
template <class T, int Count, class Entry>
HWY_INLINE const T* make_table(Entry /*entry*/) {
  alignas(64) static constexpr auto table = [] {
    std::array<T, Count> all{};
    for (int at = 0; at < Count; ++at) all[at] = static_cast<T>(Entry()(at));
    return all;
  }();
  return table.data();
}

/// 32 cells, a byte each. A strip can also be a mask, with 0xFF for true and 0 for false.
struct Strip {
  static constexpr int height = 32;
  using Tag = hn::CappedTag<Cell, height>;
  using Vector = hn::Vec<Tag>;
  static constexpr int lanes = static_cast<int>(hn::MaxLanes(Tag()));
  static constexpr int vec_count = height / lanes;

  Vector vecs[vec_count];

  static HWY_INLINE Strip load(const Cell* cells) {
    Strip strip;
    for (int i = 0; i < vec_count; ++i, cells += lanes) strip.vecs[i] = hn::LoadU(Tag(), cells);
    return strip;
  }

  static HWY_INLINE Strip filled(Cell cell) {
    Strip strip;
    for (Vector& vector : strip.vecs) vector = hn::Set(Tag(), cell);
    return strip;
  }

  /// A mask of the cells from `row` (0 to 32) up. It is loaded from 32 clear bytes and 32 set ones.
  static HWY_INLINE Strip mask_from_row(int row) {
    return load(make_table<Cell, 64>([](int at) { return at < height ? 0 : 0xFF; }) + height - row);
  }

  /// Adds `amount`, saturating, to the cells whose bit is set in `rows`.
  [[nodiscard]] HWY_INLINE Strip add_if(Cell amount, RowBits rows) const {
    const Vector amounts = hn::Set(Tag(), amount);
    Strip sum;
    for (int i = 0; i < vec_count; ++i) {
      const std::uint64_t rows_here = rows >> (i * lanes);
      const auto mask = hn::LoadMaskBits(Tag(), reinterpret_cast<const std::uint8_t*>(&rows_here));
      sum.vecs[i] = FRIENDS4_WIDE  // Only AVX-512 has a fast blend.
                        ? hn::IfThenElse(mask, hn::SaturatedAdd(vecs[i], amounts), vecs[i])
                        : hn::SaturatedAdd(vecs[i], hn::IfThenElseZero(mask, amounts));
    }
    return sum;
  }

  HWY_INLINE void store(Cell* cells) const {
    for (int i = 0; i < vec_count; ++i, cells += lanes) hn::StoreU(vecs[i], Tag(), cells);
  }

  /// Collects one bit of each cell. The default, the top bit, turns a mask into an integer.
  [[nodiscard]] HWY_INLINE RowBits bits(int bit = 7) const {
    RowBits rows = 0;
#if HWY_TARGET == HWY_SCALAR
    // The product moves the low bit of byte k to bit 56 + k, so it collects eight cells at once.
    const auto words = std::bit_cast<std::array<std::uint64_t, 4>>(vecs);
    for (int i = 0; i < 4; ++i) {
      const std::uint64_t low_bits = (words[i] >> bit) & 0x0101010101010101;
      rows |= static_cast<RowBits>((low_bits * 0x0102040810204080) >> 56) << (8 * i);
    }
#else
    for (int i = 0; i < vec_count; ++i)
      rows |= static_cast<RowBits>(mask_bits(Tag(), has_bit(vecs[i], bit))) << (i * lanes);
#endif
    return rows;
  }

  /// Returns the strip moved down by `Rows`, with empty cells coming in at the top.
  template <int Rows>
  [[nodiscard]] HWY_INLINE Strip shifted_down() const {
    const Vector empty = hn::Set(Tag(), empty_cell);
    Strip strip;
    for (int i = 0; i < vec_count; ++i) {
#if HWY_TARGET == HWY_SCALAR
      strip.vecs[i] = i + Rows < vec_count ? vecs[i + Rows] : empty;
#else
      // The byte shift works on 16-byte blocks, so `above` holds the block above each block.
      const Vector above = vec_count == 1      ? hn::ConcatLowerUpper(Tag(), empty, vecs[i])
                           : i + 1 < vec_count ? vecs[i + 1]
                                               : empty;
      strip.vecs[i] = hn::CombineShiftRightBytes<Rows>(Tag(), above, vecs[i]);
#endif
    }
    return strip;
  }

 private:
  static HWY_INLINE hn::Mask<Tag> has_bit(Vector vector, int bit) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_SSE4 || HWY_TARGET == HWY_SSSE3
    // These targets read only the top bit of each byte of a mask, so a shift can replace the test.
    const hn::Repartition<std::uint16_t, Tag> tag16;
    return {bit == 7 ? vector.raw : hn::ShiftLeftSame(hn::BitCast(tag16, vector), 7 - bit).raw};
#else
    return hn::TestBit(vector, hn::Set(Tag(), static_cast<Cell>(1 << bit)));
#endif
  }
};

HWY_INLINE Strip operator&(Strip a, const Strip& b) {
  for (int i = 0; i < Strip::vec_count; ++i) a.vecs[i] = hn::And(a.vecs[i], b.vecs[i]);
  return a;
}

HWY_INLINE Strip operator|(Strip a, const Strip& b) {
  for (int i = 0; i < Strip::vec_count; ++i) a.vecs[i] = hn::Or(a.vecs[i], b.vecs[i]);
  return a;
}

HWY_INLINE Strip without(Strip a, const Strip& b) {
  for (int i = 0; i < Strip::vec_count; ++i) a.vecs[i] = hn::AndNot(b.vecs[i], a.vecs[i]);
  return a;
}

/// Compares cells with `colour`, for `bits()`: the top bit means >= or empty. The rest are garbage.
HWY_INLINE Strip at_least(Strip cells, int colour) {
  for (Strip::Vector& vector : cells.vecs)
    vector = hn::SaturatedAdd(vector, hn::Set(Strip::Tag(), static_cast<Cell>(0x80 - colour)));
  return cells;
}

HWY_INLINE Strip equal(Strip a, const Strip& b) {
  for (int i = 0; i < Strip::vec_count; ++i)
    a.vecs[i] = hn::VecFromMask(Strip::Tag(), hn::Eq(a.vecs[i], b.vecs[i]));
  return a;
}
