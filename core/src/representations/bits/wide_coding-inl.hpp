// The codings on 64 cells at once, where a vector has 512 bits.

using WideCellTag = hn::Full512<Cell>;
using WideCells = hn::Vec<WideCellTag>;

/// The low 7 bits of each index choose among 128 bytes. Highway 1.0 has no such operation.
HWY_INLINE WideCells look_up(WideCells indices, WideCells first_64, WideCells last_64) {
  return {_mm512_permutex2var_epi8(first_64.raw, indices.raw, last_64.raw)};
}

/// Each cell's code, or something higher than any code.
template <int Planes>
HWY_INLINE WideCells codes_of(WideCells cells, const LowBits<Planes>& /*coding*/) {
  return cells;
}

template <int Planes>
HWY_INLINE WideCells codes_of(WideCells cells, const Palette<Planes>& palette) {
  const WideCellTag tag;
  const WideCells none = hn::Set(tag, empty_cell);
  WideCells codes = none;
  for (Cell code = 0; code < Cell{1 << Planes}; ++code) {
    const auto own = hn::Eq(hn::Iota(tag, 0), hn::Set(tag, palette.colours[code]));
    codes = hn::IfThenElse(own, hn::Set(tag, code), codes);
  }
  return look_up(cells, codes, none);
}

/// Bit number `bit` of each code.
HWY_INLINE std::uint64_t bits_of(WideCells codes, int bit) {
  return hn::TestBit(codes, hn::Set(WideCellTag(), static_cast<Cell>(1 << bit))).raw;
}

/// A bit for each code that has more than `bits` bits.
HWY_INLINE std::uint64_t longer_than(WideCells codes, int bits) {
  return hn::Gt(codes, hn::Set(WideCellTag(), static_cast<Cell>((1 << bits) - 1))).raw;
}
