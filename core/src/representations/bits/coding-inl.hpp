// A coding gives each colour a short binary code, and bit plane k holds bit k of every cell's code.
// Every plane costs time in every round, so a board gets the fewest that tell its colours apart.
// For a cell with no code, such as an empty one, `codes_of` gives a number too high for the planes.

/// The coding for the first 2^Planes letters: A is 0, B is 1 and so on, so nothing is converted.
template <int Planes>
struct LowBits {
  static constexpr int planes = Planes;

  [[nodiscard]] HWY_INLINE auto codes_of(auto cells) const { return cells; }
  [[nodiscard]] HWY_INLINE Strip colours_of(const Strip& codes) const { return codes; }
};

/// Has a code for all 26 colours, but none for an empty cell.
using AnyColours = LowBits<5>;

/// A bit for each colour, and the top one for an empty cell.
using ColourSet = std::uint32_t;

/// The coding for any 2^Planes colours. Of {C, F, R}, C gets code 0, F gets 1 and R gets 2.
#if FRIENDS4_WIDE
template <int Planes>
struct Palette {
  static constexpr int planes = Planes;
  ColourSet colours;

  // `expand` builds the table from colour to code, `compress` its inverse, and `permutexvar` looks
  // up. Highway 1.0 lacks these operations. The compiler hoists each table out of any loop.
  [[nodiscard]] HWY_INLINE hn::Vec512<Cell> codes_of(hn::Vec512<Cell> cells) const {
    const hn::Full512<Cell> tag;
    const auto codes =
        _mm512_mask_expand_epi8(hn::Set(tag, 0xFF).raw, colours, hn::Iota(tag, 0).raw);
    return {_mm512_permutexvar_epi8(cells.raw, codes)};
  }
  [[nodiscard]] HWY_INLINE Strip codes_of(const Strip& cells) const {
    return {hn::LowerHalf(codes_of(hn::Vec512<Cell>{_mm512_zextsi256_si512(cells.vecs[0].raw)}))};
  }
  [[nodiscard]] HWY_INLINE Strip colours_of(const Strip& codes) const {
    const auto table = _mm256_maskz_compress_epi8(colours, hn::Iota(Strip::Tag(), 0).raw);
    return {_mm256_permutexvar_epi8(codes.vecs[0].raw, table)};
  }
};
#else
template <int Planes>
class Palette {
 public:
  static constexpr int planes = Planes;

  /// Numbers the colours from the lowest up. Codes that are left over map to 31, which no cell has.
  HWY_INLINE explicit Palette(ColourSet colours) {
    for (Cell code = 0; code < Cell{1 << Planes}; ++code, colours &= colours - 1) {
      colours_[code] = static_cast<Cell>(std::countr_zero(colours | 1U << 31));
      inverted_codes_[colours_[code]] = ~code;
    }
  }

  /// The table holds inverted codes, so that a miss, which reads as 0, becomes 0xFF: no code.
  [[nodiscard]] HWY_INLINE Strip codes_of(const Strip& cells) const {
    const Cell* const table = inverted_codes_.data();
    return without(Strip::filled(0xFF), look_up<0>(table, cells) | look_up<16>(table, cells));
  }
  [[nodiscard]] HWY_INLINE Strip colours_of(const Strip& codes) const {
    return look_up<0>(colours_.data(), codes);
  }

 private:
  /// Replaces each value from `First` to `First + 15` by `table[value]`, and any other by 0.
  template <Cell First>
  static HWY_INLINE Strip look_up(const Cell* table, Strip cells) {
    const Strip::Tag tag;
    for (Strip::Vector& index : cells.vecs) {
      index = hn::Sub(index, hn::Set(tag, First));
#if HWY_TARGET == HWY_SCALAR
      index = hn::Set(tag, hn::GetLane(index) < 16 ? table[First + hn::GetLane(index)] : 0);
#else
      // x86's pshufb gives 0 only if bit 7 of the index is set. Adding 0x70 sets it from 16 up.
      // With First == 16, the subtraction has already set it for the values below 16.
      constexpr bool uses_pshufb = HWY_ARCH_X86 && HWY_TARGET < HWY_EMU128;
      if constexpr (uses_pshufb && First == 0) index = hn::SaturatedAdd(index, hn::Set(tag, 0x70));
      index = hn::TableLookupBytesOr0(hn::LoadDup128(tag, table + First), index);
#endif
    }
    return cells;
  }

  alignas(16) std::array<Cell, 16> colours_{};
  alignas(16) std::array<Cell, 32> inverted_codes_{};  // Under 64 bytes in all: see `ByteTag`.
};
#endif

/// Rebuilds 32 cells from their bit planes. `bits(k)` gives plane k, and `bits(Coding::planes)` the
/// mask of the cells that hold a block. The other cells saturate to `empty_cell`.
template <class Coding>
HWY_INLINE Strip unpack_strip(const Coding& coding, auto bits) {
  Strip codes = Strip::filled(0);
  for (int plane = 0; plane < Coding::planes; ++plane)
    codes = codes.add_if(static_cast<Cell>(1 << plane), static_cast<RowBits>(bits(plane)));
  return coding.colours_of(codes).add_if(empty_cell, ~static_cast<RowBits>(bits(Coding::planes)));
}
