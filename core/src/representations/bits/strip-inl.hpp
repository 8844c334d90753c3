// Strip: 32 cells of one column, in as many vectors as the instruction set needs.

// True where a strip fits in one vector.
#define FRIENDS4_WHOLE_STRIPS (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2)

// True where the planes use 512 bits. Earlier AVX-512 lacks the byte lookup and the popcount.
#define FRIENDS4_WIDE (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL)

// Unrolls a loop over columns if a strip is one vector. Otherwise that only bloats the code.
#define FRIENDS4_UNROLL_COLUMNS FRIENDS4_UNROLL((FRIENDS4_WHOLE_STRIPS ? 32 : 1))

namespace hn = hwy::HWY_NAMESPACE;

/// A bit for each cell of a strip; bit 0 is the lowest cell.
using RowBits = std::uint32_t;

/// A mask of the lowest `count` rows, for 0 to 32.
HWY_INLINE RowBits lowest_rows(int count) {
  return static_cast<RowBits>((std::uint64_t{1} << count) - 1);
}

/// Turns a vector mask into an integer with a bit for each lane.
template <class Tag>
HWY_INLINE std::uint64_t bits_of(Tag tag, hn::Mask<Tag> mask) {
  std::uint64_t lanes = 0;
  hn::StoreMaskBits(tag, mask, reinterpret_cast<std::uint8_t*>(&lanes));
  return lanes;
}

template <class Vector, class Tag = hn::DFromV<Vector>>
HWY_INLINE hn::TFromV<Vector> union_of_lanes(Vector sets) {
  if constexpr (const hn::Half<Tag> half; hn::MaxLanes(Tag()) > 1)
    return union_of_lanes(hn::Or(LowerHalf(half, sets), UpperHalf(half, sets)));
  return hn::GetLane(sets);
}

/// Returns a table, built at compile time, whose element i is `entry(i)`.
template <class T, int Count, class Entry>
HWY_INLINE const T* table_of(Entry /*entry*/) {
  alignas(64) static constexpr auto table = [] {
    std::array<T, Count> all{};
    for (int at = 0; at < Count; ++at) all[at] = static_cast<T>(Entry()(at));
    return all;
  }();
  return table.data();
}

/// Comparisons give strips too, with all of a cell's bits set where they hold.
struct Strip {
  static constexpr int height = 32;
  using Tag = hn::CappedTag<Cell, height>;
  using Part = hn::Vec<Tag>;
  static constexpr int part_height = static_cast<int>(hn::MaxLanes(Tag()));
  static constexpr int part_count = height / part_height;

  Part parts[part_count];

  static HWY_INLINE Strip load(const Cell* cells) {
    Strip strip;
    for (int i = 0; i < part_count; ++i, cells += part_height)
      strip.parts[i] = hn::LoadU(Tag(), cells);
    return strip;
  }

  static HWY_INLINE Strip filled(Cell cell) {
    Strip strip;
    for (Part& part : strip.parts) part = hn::Set(Tag(), cell);
    return strip;
  }

  /// A mask of the cells from `row` (0 to 32) up. It is loaded from 32 clear bytes and 32 set ones.
  static HWY_INLINE Strip from_row(int row) {
    return load(table_of<Cell, 64>([](int at) { return at < height ? 0 : 0xFF; }) + height - row);
  }

  /// Adds `amount` to the cells in `rows`, saturating. Without mask registers, a blend is slow.
  [[nodiscard]] HWY_INLINE Strip plus(Cell amount, RowBits rows) const {
    const Part more = hn::Set(Tag(), amount);
    Strip sum;
    for (int i = 0; i < part_count; ++i) {
      const std::uint64_t own = rows >> (i * part_height);
      const auto mask = hn::LoadMaskBits(Tag(), reinterpret_cast<const std::uint8_t*>(&own));
      sum.parts[i] = FRIENDS4_WIDE
                         ? hn::IfThenElse(mask, hn::SaturatedAdd(parts[i], more), parts[i])
                         : hn::SaturatedAdd(parts[i], hn::IfThenElseZero(mask, more));
    }
    return sum;
  }

  HWY_INLINE void store(Cell* cells) const {
    for (int i = 0; i < part_count; ++i, cells += part_height) hn::StoreU(parts[i], Tag(), cells);
  }

  /// Bit number `bit` of each cell. Bit 7 is the result of a comparison, or an empty cell.
  [[nodiscard]] HWY_INLINE RowBits bits(int bit = 7) const {
    RowBits rows = 0;
    for (int i = 0; i < part_count; ++i)
      rows |= static_cast<RowBits>(bits_of(Tag(), has_bit(parts[i], bit))) << (i * part_height);
    return rows;
  }

  /// Each cell moves `Rows` down, and empty cells come in at the top.
  template <int Rows>
  [[nodiscard]] HWY_INLINE Strip lowered() const {
    const Part empty = hn::Set(Tag(), empty_cell);
    Strip strip;
    for (int i = 0; i < part_count; ++i) {
#if HWY_TARGET == HWY_SCALAR
      strip.parts[i] = i + Rows < part_count ? parts[i + Rows] : empty;
#else
      // The byte shift works on 16-byte blocks, so each block is paired with the one above it.
      const Part above = part_count == 1      ? hn::ConcatLowerUpper(Tag(), empty, parts[i])
                         : i + 1 < part_count ? parts[i + 1]
                                              : empty;
      strip.parts[i] = hn::CombineShiftRightBytes<Rows>(Tag(), above, parts[i]);
#endif
    }
    return strip;
  }

 private:
  static HWY_INLINE hn::Mask<Tag> has_bit(Part part, int bit) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_SSE4 || HWY_TARGET == HWY_SSSE3
    // x86 gathers the top bit of each byte, whatever the others are, so no comparison is needed.
    const hn::Repartition<std::uint16_t, Tag> pairs;
    return {bit == 7 ? part.raw : hn::ShiftLeftSame(hn::BitCast(pairs, part), 7 - bit).raw};
#else
    return hn::TestBit(part, hn::Set(Tag(), static_cast<Cell>(1 << bit)));
#endif
  }
};

HWY_INLINE Strip operator&(Strip a, const Strip& b) {
  for (int i = 0; i < Strip::part_count; ++i) a.parts[i] = hn::And(a.parts[i], b.parts[i]);
  return a;
}

HWY_INLINE Strip operator|(Strip a, const Strip& b) {
  for (int i = 0; i < Strip::part_count; ++i) a.parts[i] = hn::Or(a.parts[i], b.parts[i]);
  return a;
}

HWY_INLINE Strip without(Strip a, const Strip& b) {
  for (int i = 0; i < Strip::part_count; ++i) a.parts[i] = hn::AndNot(b.parts[i], a.parts[i]);
  return a;
}

/// Sets the top bit of each cell that is `colour` or higher, or empty. Other bits mean nothing.
HWY_INLINE Strip from_colour(Strip cells, int colour) {
  for (Strip::Part& part : cells.parts)
    part = hn::SaturatedAdd(part, hn::Set(Strip::Tag(), static_cast<Cell>(0x80 - colour)));
  return cells;
}

HWY_INLINE Strip equal(Strip a, const Strip& b) {
  for (int i = 0; i < Strip::part_count; ++i)
    a.parts[i] = hn::VecFromMask(Strip::Tag(), hn::Eq(a.parts[i], b.parts[i]));
  return a;
}
