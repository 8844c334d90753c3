// The three steps of a round on one stack: the tiles of a few columns, from the floor up.
//
//                  stack 0           stack 1
//     band 1    [ w  w  w  w ]    [ w  w  w  w ]     rows 64 to 127
//     band 0    [ w  w  w  w ]    [ w  w  w  w ]     rows 0 to 63
//     column      0  1  2  3        4  5  6  7
//
// Each bracket is a tile, and each w a word of it. A stack lies in one piece of memory, so a step
// reads it in order, and a tile's words are one vector: 1, 2, 4 or 8 of them.

using TileWords = std::array<Word, stack_width>;

template <int Planes>
struct alignas(sizeof(TileWords)) Tile {
  std::array<TileWords, Planes> planes;  // Clear where no block stands.
  TileWords fill;                        // How many blocks each word holds.
  TileWords holes;                       // The last word is clear between rounds.
};

/// A stack's tiles from some band up.
template <int Planes>
struct Tiles {
  Tile<Planes>* bottom;
  Tile<Planes>* top;  // One past the last.
};

HWY_INLINE WordVector load(const TileWords& words) { return hn::LoadU(WordTag(), words.data()); }
HWY_INLINE void store(WordVector vector, TileWords& words) {
  hn::StoreU(vector, WordTag(), words.data());
}

/// A bit for each lane that is not zero.
HWY_INLINE unsigned lanes_in_use(WordVector vector) {
  return static_cast<unsigned>(bits_of(WordTag(), hn::Not(hn::Eq(vector, hn::Zero(WordTag())))));
}

/// Joins two vectors, and returns one vector's worth from lane `First` on: 1, or the last lane.
template <int First>
HWY_INLINE WordVector across([[maybe_unused]] WordVector left, [[maybe_unused]] WordVector right) {
#if HWY_TARGET == HWY_SCALAR
  return First == 0 ? left : right;
#elif FRIENDS4_WIDE
  return {_mm512_alignr_epi64(right.raw, left.raw, First)};
#else
  // The byte shift works on blocks of two words, so four go through the block in the middle.
  if constexpr (stack_width == 4)
    (First == 1 ? right : left) = hn::ConcatLowerUpper(WordTag(), right, left);
  return hn::CombineShiftRightBytes<sizeof(Word)>(WordTag(), right, left);
#endif
}

HWY_INLINE WordVector one_row_down(WordVector own, WordVector above) {
  return hn::Or(hn::ShiftRight<1>(own), hn::ShiftLeft<word_rows - 1>(above));
}

/// The minimum of each lane, for numbers that fit in 32 bits. AVX2 has no 64-bit minimum.
HWY_INLINE WordVector smaller(WordVector a, WordVector b) {
  const hn::Repartition<std::conditional_t<stack_width == 1, Word, std::int32_t>, WordTag> halves;
  return hn::BitCast(WordTag(), hn::Min(hn::BitCast(halves, a), hn::BitCast(halves, b)));
}

/// Shifts each lane by 0 to 64 rows. Only AVX2 and later define 64, so others shift in two halves.
HWY_INLINE WordVector raised(WordVector bits, WordVector rows) {
  if (FRIENDS4_WHOLE_STRIPS) return hn::Shl(bits, rows);
  const WordVector half = hn::ShiftRight<1>(rows);
  return hn::Shl(hn::Shl(bits, half), hn::Sub(rows, half));
}
HWY_INLINE WordVector lowered(WordVector bits, WordVector rows) {
  if (FRIENDS4_WHOLE_STRIPS) return hn::Shr(bits, rows);
  const WordVector half = hn::ShiftRight<1>(rows);
  return hn::Shr(hn::Shr(bits, half), hn::Sub(rows, half));
}

/// Leaves the lower two blocks of each square in `holes`, and returns a bit for each column that
/// has any. The next stack is `bands` tiles on. A square of the last column reaches into it, so
/// that half is handed on in the last word of its `holes`.
template <int Planes>
HWY_INLINE unsigned mark(Tiles<Planes> stack, std::ptrdiff_t bands) {
  const WordTag tag;
  WordVector any = hn::Zero(tag);
  WordVector level_above = any;
  std::array<WordVector, Planes> above;
  for (WordVector& plane : above) plane = any;
  while (stack.top > stack.bottom) {
    Tile<Planes>& tile = *--stack.top;
    Tile<Planes>& right = stack.top[bands];
    const WordVector fill = load(tile.fill);
    const WordVector lower_fill = smaller(fill, across<1>(fill, load(right.fill)));
    WordVector unlike_right = raised(hn::Set(tag, ~Word{0}), lower_fill);
    WordVector unlike_above = hn::Zero(tag);
    FRIENDS4_UNROLL(5)
    for (int plane = 0; plane < Planes; ++plane) {
      const WordVector own = load(tile.planes[plane]);
      const WordVector neighbour = across<1>(own, load(right.planes[plane]));
      unlike_right = hn::Or(unlike_right, hn::Xor(own, neighbour));
      unlike_above = hn::Or(unlike_above, hn::Xor(own, one_row_down(own, above[plane])));
      above[plane] = own;
    }
    const WordVector level = hn::Not(unlike_right);  // Blocks that equal their right neighbour.
    const WordVector squares =
        hn::AndNot(unlike_above, hn::And(level, one_row_down(level, level_above)));
    level_above = level;

    const WordVector lower_holes =
        hn::Or(squares, across<stack_width - 1>(load(tile.holes), squares));
    store(squares, right.holes);
    store(lower_holes, tile.holes);
    any = hn::Or(any, lower_holes);
  }
  return lanes_in_use(any);
}

/// Adds the upper two blocks of each square, and lists the tiles with holes from `holed` on.
/// Returns the list's new end.
template <int Planes>
HWY_INLINE Tile<Planes>** vanish(Tiles<Planes> stack, Tile<Planes>** holed) {
  WordVector below = hn::Zero(WordTag());
  for (Tile<Planes>& tile : std::span(stack.bottom, stack.top)) {
    const WordVector lower = load(tile.holes);
    const WordVector upper = hn::Or(hn::Add(lower, lower), hn::ShiftRight<word_rows - 1>(below));
    below = lower;
    store(hn::Or(lower, upper), tile.holes);
    *holed = &tile;  // Always stored, since a branch here would be unpredictable.
    holed += lanes_in_use(hn::Or(lower, upper)) != 0 ? 1 : 0;
  }
  return holed;
}

/// The first half of a fall: closes the holes within each word. Returns their number.
template <bool ByPext, int Planes>
HWY_INLINE int fall_within_words(Tile<Planes>& tile) {
  int removed = 0;
  FRIENDS4_UNROLL(8)
  for (int lane = 0; lane < stack_width; ++lane) {
    const Word holes = tile.holes[lane];
    std::array<Word, Planes> words;
    for (int plane = 0; plane < Planes; ++plane) words[plane] = tile.planes[plane][lane];
    words = close_holes<ByPext>(words, holes);
    for (int plane = 0; plane < Planes; ++plane) tile.planes[plane][lane] = words[plane];
    tile.fill[lane] -= std::popcount(holes);
    removed += std::popcount(holes);
  }
  store(hn::Zero(WordTag()), tile.holes);
  return removed;
}

/// The second half: each word fills up from the one above it. With words of 8 rows:
///
///     above    . . l k j i h g          . . . . . l k j
///     own      . . . e d c b a    ->    i h g e d c b a
///
/// One pass closes 64 holes in a column. Returns whether the stack needs another.
template <int Planes>
HWY_INLINE bool fall_between_words(Tiles<Planes> stack) {
  const WordTag tag;
  const WordVector whole = hn::Set(tag, word_rows);
  Tile<Planes>* tile = stack.bottom;
  std::array<WordVector, Planes> own;
  for (int plane = 0; plane < Planes; ++plane) own[plane] = load(tile->planes[plane]);
  WordVector fill = load(tile->fill);
  WordVector room_below = hn::Zero(tag);
  WordVector floating = hn::Zero(tag);
  for (; tile + 1 < stack.top; ++tile) {
    const Tile<Planes>& above = tile[1];
    FRIENDS4_UNROLL(5)
    for (int plane = 0; plane < Planes; ++plane) {
      const WordVector falling = load(above.planes[plane]);
      store(hn::Or(own[plane], raised(falling, fill)), tile->planes[plane]);
      own[plane] = lowered(falling, hn::Sub(whole, fill));
    }
    const WordVector both = hn::Add(fill, load(above.fill));
    const WordVector filled = smaller(both, whole);
    store(filled, tile->fill);
    fill = hn::Sub(both, filled);
    floating = hn::Or(floating, smaller(room_below, both));
    room_below = hn::Or(room_below, hn::Sub(whole, filled));
  }
  for (int plane = 0; plane < Planes; ++plane) store(own[plane], tile->planes[plane]);
  store(fill, tile->fill);
  return lanes_in_use(floating) != 0;
}
