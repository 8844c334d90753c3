// Codings turn cells into codes, whose bits are the planes. Every plane costs time in every round,
// so a board gets the fewest that tell its colours apart. A cell that has no code, such as an empty
// one, is a stray: `codes_of` gives it a number too high for the planes.

/// A colour's code is its own number.
template <int Planes>
struct LowBits {
  static constexpr int planes = Planes;

  [[nodiscard]] HWY_INLINE auto codes_of(auto cells) const { return cells; }
  [[nodiscard]] HWY_INLINE Strip colours_of(const Strip& codes) const { return codes; }
};

/// Has a code for every colour, so its only strays are empty cells.
using AnyColours = LowBits<5>;

/// A bit for each colour, and the top one for an empty cell.
using ColourSet = std::uint32_t;

/// A colour's code is its place in a set of up to 2, 4 or 8, and a table gives it.
#if FRIENDS4_WIDE
template <int Planes>
struct Palette {
  static constexpr int planes = Planes;
  ColourSet colours;

  // Highway 1.0 lacks these operations. The compiler makes each table once, ahead of any loop.
  [[nodiscard]] HWY_INLINE hn::Vec512<Cell> codes_of(hn::Vec512<Cell> cells) const {
    const hn::Full512<Cell> tag;
    const auto codes =
        _mm512_mask_expand_epi8(hn::Set(tag, 0xFF).raw, colours, hn::Iota(tag, 0).raw);
    return {_mm512_permutexvar_epi8(cells.raw, codes)};
  }
  [[nodiscard]] HWY_INLINE Strip codes_of(const Strip& cells) const {
    return {hn::LowerHalf(codes_of(hn::Vec512<Cell>{_mm512_zextsi256_si512(cells.parts[0].raw)}))};
  }
  [[nodiscard]] HWY_INLINE Strip colours_of(const Strip& codes) const {
    const auto list = _mm256_maskz_compress_epi8(colours, hn::Iota(Strip::Tag(), 0).raw);
    return {_mm256_permutexvar_epi8(codes.parts[0].raw, list)};
  }
};
#else
template <int Planes>
class Palette {
 public:
  static constexpr int planes = Planes;

  HWY_INLINE explicit Palette(ColourSet colours) {
    for (Cell code = 0; code < Cell{1 << Planes}; ++code, colours &= colours - 1) {
      colours_[code] = static_cast<Cell>(std::countr_zero(colours | 1U << 31));  // 31 is spare.
      inverted_codes_[colours_[code]] = ~code;
    }
  }

  [[nodiscard]] HWY_INLINE Strip codes_of(const Strip& cells) const {
    const Cell* const table = inverted_codes_.data();
    return without(Strip::filled(0xFF), look_up<0>(table, cells) | look_up<16>(table, cells));
  }
  [[nodiscard]] HWY_INLINE Strip colours_of(const Strip& codes) const {
    return look_up<0>(colours_.data(), codes);
  }

 private:
  /// `table[cell]` for the 16 cells from `First` on, and 0 for any other.
  template <Cell First>
  static HWY_INLINE Strip look_up(const Cell* table, Strip cells) {
    const Strip::Tag tag;
    for (Strip::Part& part : cells.parts) {
      part = hn::Sub(part, hn::Set(tag, First));
#if HWY_TARGET == HWY_SCALAR
      part = hn::Set(tag, hn::GetLane(part) < 16 ? table[First + hn::GetLane(part)] : 0);
#else
      // x86 gives 0 only where the top bit is set, and ignores the next three.
      if constexpr (HWY_ARCH_X86 && HWY_TARGET < HWY_EMU128 && First == 0)
        part = hn::SaturatedAdd(part, hn::Set(tag, 0x70));
      part = hn::TableLookupBytesOr0(hn::LoadDup128(tag, table + First), part);
#endif
    }
    return cells;
  }

  alignas(16) std::array<Cell, 16> colours_{};
  alignas(16) std::array<Cell, 32> inverted_codes_{};  // Under 64 bytes in all: see `LineTag`.
};
#endif

/// Rebuilds 32 cells from their planes. `bits(Coding::planes)` tells which cells have a block.
template <class Coding>
HWY_INLINE Strip unpack_strip(const Coding& coding, auto bits) {
  Strip codes = Strip::filled(0);
  for (int plane = 0; plane < Coding::planes; ++plane)
    codes = codes.plus(static_cast<Cell>(1 << plane), static_cast<RowBits>(bits(plane)));
  return coding.colours_of(codes).plus(empty_cell, ~static_cast<RowBits>(bits(Coding::planes)));
}
