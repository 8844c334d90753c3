// A 64-bit word of one column, vectors of them, and two ways to close the holes in it.

/// A bit for each of 64 rows; bit 0 is the lowest.
using Word = std::uint64_t;
inline constexpr int word_rows = 64;

using WordTag = hn::CappedTag<Word, FRIENDS4_WIDE ? 8 : 4>;
using WordVector = hn::Vec<WordTag>;
/// The columns that one vector of words holds.
inline constexpr int stack_width = static_cast<int>(hn::MaxLanes(WordTag()));

/// A mask of the rows below `row`, which may be over 64.
HWY_INLINE Word rows_below(int row) { return row >= word_rows ? ~Word{0} : (Word{1} << row) - 1; }

HWY_INLINE Word join(std::uint32_t low, std::uint32_t high) { return low | (Word{high} << 32); }

template <bool ByPext, std::size_t Planes>
HWY_INLINE std::array<Word, Planes> close_holes(std::array<Word, Planes> planes, Word holes) {
#if FRIENDS4_HAS_PEXT
  if constexpr (ByPext) {
    for (Word& plane : planes) plane = _pext_u64(plane, ~holes);
    return planes;
  }
#endif
  // Closes one run of holes at a time, from the top, so that the lower runs keep their places.
  while (holes != 0) {
    const int clear_above = std::countl_zero(holes);
    const int length = std::countl_one(holes << clear_above);
    const Word resting = rows_below(word_rows - clear_above - length);
    for (Word& plane : planes) plane = (plane & resting) | (plane >> 1 >> (length - 1) & ~resting);
    holes &= resting;
  }
  return planes;
}
