// Guesses a coding from a board's first cells. A full pass would cost more than a rare wrong guess.
// The callback `play_in(coding)` plays the board, or returns false if the guess proves wrong.

/// Returns the set of colours in the first `Count` cells, as the OR of `1 << (cell & 31)`.
template <std::size_t Count = 64>  // 64 cells nearly always show all of eight colours.
HWY_INLINE ColourSet colours_in(const void* cells) {
  const hn::CappedTag<ColourSet, FRIENDS4_WIDE ? Count / 4 : 8> tag;
  auto colour_sets = hn::Zero(tag);
  for (std::size_t at = 0; at < Count; at += sizeof colour_sets) {
    auto four_cells = colour_sets;  // In each 32-bit lane.
    std::memcpy(&four_cells.raw, static_cast<const Cell*>(cells) + at, sizeof four_cells);
    FRIENDS4_UNROLL(4)
    for (int shift = 0; shift < 32; shift += 8) {
      const auto colours = hn::And(hn::ShiftRightSame(four_cells, shift), hn::Set(tag, 31));
      colour_sets = hn::Or(colour_sets, hn::Shl(hn::Set(tag, 1), colours));
    }
  }
  return or_of_lanes(colour_sets);
}

/// Plays in the smallest palette that has `colours`, and returns whether that worked. It does not
/// try if there are more than `MaxColours` (4 or 8), or if the set includes an empty cell.
template <int MaxColours>
HWY_INLINE bool try_palette(ColourSet colours, auto& play_in) {
  const int count = std::popcount(colours);
  if (count > MaxColours || colours >> colour_count != 0) return false;  // Bit 31 is an empty cell.
  if constexpr (MaxColours == 8)
    if (count > 4) return play_in(Palette<3>{colours});
  return count > 2 ? play_in(Palette<2>{colours}) : play_in(Palette<1>{colours});
}

/// Plays in the smallest `LowBits` coding, of up to `Planes` planes, that works. Returns false if
/// none does. It tries only those that hold the board's first 32 cells.
template <int Planes>
HWY_INLINE bool try_low_bits(Cells board, auto& play_in) {
  const RowBits too_high = at_least(Strip::load(board.data), 1 << Planes).bits();
  if (std::cmp_less(std::countr_zero(too_high),  // The first cell that has no code.
                    std::min<std::size_t>(board.size.area(), Strip::height)))
    return false;
  if constexpr (Planes > 1)
    if (try_low_bits<Planes - 1>(board, play_in)) return true;
  return play_in(LowBits<Planes>());
}

HWY_INLINE bool try_few_colours(Cells board, auto& play_in) {
  if constexpr (!FRIENDS4_WIDE)  // With 512 bits a palette costs little, so it serves all boards.
    if (try_low_bits<3>(board, play_in)) return true;
  return try_palette<8>(colours_in(board.data), play_in);
}
