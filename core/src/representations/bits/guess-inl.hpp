// Guesses a coding from a board's first cells, since a pass over all of them would cost more than
// the rare wrong guess. Each `try_` function calls `attempt(coding)` and returns its result, or
// returns false if it has no coding that suits.

/// The colours of the first `Count` cells. 64 nearly always show all of eight colours, and 32 four.
template <std::size_t Count = 64>
HWY_INLINE ColourSet colours_in(const void* cells) {
  const hn::CappedTag<ColourSet, FRIENDS4_WIDE ? Count / 4 : 8> tag;
  auto sets = hn::Zero(tag);
  for (std::size_t at = 0; at < Count; at += sizeof sets) {
    auto fours = sets;
    std::memcpy(&fours.raw, static_cast<const Cell*>(cells) + at, sizeof fours);
    FRIENDS4_UNROLL(4)
    for (int shift = 0; shift < 32; shift += 8) {
      const auto colours = hn::And(hn::ShiftRightSame(fours, shift), hn::Set(tag, 31));
      sets = hn::Or(sets, hn::Shl(hn::Set(tag, 1), colours));
    }
  }
  return union_of_lanes(sets);
}

/// Tries the smallest palette that holds the colours, if there are at most `Most`: 4 or 8.
template <int Most>
HWY_INLINE bool try_palette(ColourSet colours, auto& attempt) {
  const int count = std::popcount(colours);
  if (count > Most || colours >> colour_count != 0) return false;
  if constexpr (Most == 8)
    if (count > 4) return attempt(Palette<3>{colours});
  return count > 2 ? attempt(Palette<2>{colours}) : attempt(Palette<1>{colours});
}

/// Tries the fewest planes, up to `Planes`, that hold the first cells' colours with no table.
template <int Planes>
HWY_INLINE bool try_low_bits(Cells board, auto& attempt) {
  const RowBits higher = from_colour(Strip::load(board.data), 1 << Planes).bits();
  if (std::cmp_less(std::countr_zero(higher),
                    std::min<std::size_t>(board.size.area(), Strip::height)))
    return false;
  if constexpr (Planes > 1)
    if (try_low_bits<Planes - 1>(board, attempt)) return true;
  return attempt(LowBits<Planes>());
}

/// Tries a coding for up to eight colours. With 512 bits a palette is nearly free, and always used.
HWY_INLINE bool try_few_colours(Cells board, auto& attempt) {
  if constexpr (!FRIENDS4_WIDE)
    if (try_low_bits<3>(board, attempt)) return true;
  return try_palette<8>(colours_in(board.data), attempt);
}
