/// A bit for each of 64 rows; bit 0 is the lowest.
using Word = std::uint64_t;
inline constexpr int word_rows = 64;

using WordTag = hn::CappedTag<Word, FRIENDS4_WIDE ? 8 : 4>;
using WordVector = hn::Vec<WordTag>;
inline constexpr int words_per_vector = static_cast<int>(hn::MaxLanes(WordTag()));

/// A mask of the rows below `row`, which may be over 64.
HWY_INLINE Word rows_below(int row) { return row >= word_rows ? ~Word{0} : (Word{1} << row) - 1; }

HWY_INLINE Word join_halves(RowBits low, RowBits high) { return low | (Word{high} << 32); }

/// Deletes the bits at `holes` from a column's word in each plane. The bits above them move down.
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
    const int rows_above_run = std::countl_zero(holes);
    const int length = std::countl_one(holes << rows_above_run);
    const Word below = rows_below(word_rows - rows_above_run - length);
    // Two shifts, because `length` may be 64, and a shift by 64 is undefined.
    for (Word& plane : planes) plane = (plane & below) | (plane >> 1 >> (length - 1) & ~below);
    holes &= below;
  }
  return planes;
}
