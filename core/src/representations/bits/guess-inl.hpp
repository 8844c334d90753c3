// Guesses a coding from a board's first cells. A full pass would cost more than a rare wrong guess.

/// Returns the set of colours in the first `Count` cells, as the OR of `1 << (cell & 31)`.
template <std::size_t Count = 64>  // 64 cells nearly always show all of eight colours.
HWY_INLINE ColourSet colours_in(const void* cells) {
  const hn::CappedTag<ColourSet, FRIENDS4_WIDE ? Count / 4 : 8> tag;
  auto sets = hn::Zero(tag);
  for (std::size_t at = 0; at < Count; at += sizeof sets) {
    auto four_cells = sets;  // In each 32-bit lane.
    std::memcpy(&four_cells.raw, static_cast<const Cell*>(cells) + at, sizeof four_cells);
    FRIENDS4_UNROLL(4)
    for (int shift = 0; shift < 32; shift += 8) {
      const auto colours = hn::And(hn::ShiftRightSame(four_cells, shift), hn::Set(tag, 31));
      sets = hn::Or(sets, hn::Shl(hn::Set(tag, 1), colours));
    }
  }
  return or_of_lanes(sets);
}

/// Returns `attempt(smallest palette)`, or false for an empty cell or over `MaxColours` (4 or 8).
template <int MaxColours>
HWY_INLINE bool try_palette(ColourSet colours, auto& attempt) {
  const int count = std::popcount(colours);
  if (count > MaxColours || colours >> colour_count != 0) return false;
  if constexpr (MaxColours == 8)
    if (count > 4) return attempt(Palette<3>{colours});
  return count > 2 ? attempt(Palette<2>{colours}) : attempt(Palette<1>{colours});
}

/// Calls `attempt` with each `LowBits` coding of up to `Planes` planes that holds the board's first
/// 32 cells, smallest first, until it returns true. Returns whether it did.
template <int Planes>
HWY_INLINE bool try_low_bits(Cells board, auto& attempt) {
  const RowBits too_high = at_least(Strip::load(board.data), 1 << Planes).bits();
  if (std::cmp_less(std::countr_zero(too_high),  // The first cell that has no code.
                    std::min<std::size_t>(board.size.area(), Strip::height)))
    return false;
  if constexpr (Planes > 1)
    if (try_low_bits<Planes - 1>(board, attempt)) return true;
  return attempt(LowBits<Planes>());
}

/// Returns `attempt(coding)` for up to eight colours, or false. In 512 bits a palette costs little.
HWY_INLINE bool try_few_colours(Cells board, auto& attempt) {
  if constexpr (!FRIENDS4_WIDE)
    if (try_low_bits<3>(board, attempt)) return true;
  return try_palette<8>(colours_in(board.data), attempt);
}
