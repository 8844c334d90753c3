// The three steps of a round on one stack: the tiles of a few columns, from the floor up.
//
//                  stack 0           stack 1
//     band 1    [ w  w  w  w ]    [ w  w  w  w ]     rows 64 to 127
//     band 0    [ w  w  w  w ]    [ w  w  w  w ]     rows 0 to 63
//     column      0  1  2  3        4  5  6  7
//
// Each bracket is a tile, and each w a word of it. A stack lies in one piece of memory, so a step
// reads it in order, and a tile's words are one vector: 1, 2, 4 or 8 of them.

inline constexpr int stack_width = words_per_vector;
using TileWords = std::array<Word, stack_width>;

template <int Planes>
struct alignas(sizeof(TileWords)) Tile {
  std::array<TileWords, Planes> planes;  // Clear where no block stands.
  TileWords count;                       // How many blocks each word holds.
  TileWords holes;                       // `mark` needs the last word to be 0 between rounds.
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

HWY_INLINE unsigned nonzero_lanes(WordVector vector) {
  return static_cast<unsigned>(mask_bits(WordTag(), hn::Not(hn::Eq(vector, hn::Zero(WordTag())))));
}

/// Concatenates two vectors, and returns the lanes from `First` on, which is 1 or the last lane.
/// For [a b c d] and [e f g h], 1 gives [b c d e], and 3 gives [d e f g].
template <int First>
HWY_INLINE WordVector lanes_from([[maybe_unused]] WordVector left,
                                 [[maybe_unused]] WordVector right) {
#if HWY_TARGET == HWY_SCALAR
  return First == 0 ? left : right;
#elif FRIENDS4_WIDE
  return {_mm512_alignr_epi64(right.raw, left.raw, First)};
#else
  // The byte shift works within each half of a vector, so [c d e f] replaces one of the inputs.
  if constexpr (stack_width == 4)
    (First == 1 ? right : left) = hn::ConcatLowerUpper(WordTag(), right, left);
  return hn::CombineShiftRightBytes<sizeof(Word)>(WordTag(), right, left);
#endif
}

/// Shifts each word down by a row. Its top bit comes from the word in the tile above.
HWY_INLINE WordVector one_row_down(WordVector current, WordVector above) {
  return hn::Or(hn::ShiftRight<1>(current), hn::ShiftLeft<word_rows - 1>(above));
}

/// The minimum of each lane, for numbers that fit in 32 bits. AVX2 has no 64-bit minimum.
HWY_INLINE WordVector min_int32(WordVector a, WordVector b) {
  const hn::Repartition<std::conditional_t<stack_width == 1, Word, std::int32_t>, WordTag> tag32;
  return hn::BitCast(WordTag(), hn::Min(hn::BitCast(tag32, a), hn::BitCast(tag32, b)));
}

/// These shift each lane by 0 to 64 rows. Before AVX2, 64 is undefined, so it takes two shifts.
HWY_INLINE WordVector shifted_up(WordVector bits, WordVector rows) {
  if (FRIENDS4_HAS_AVX2) return hn::Shl(bits, rows);
  const WordVector half = hn::ShiftRight<1>(rows);
  return hn::Shl(hn::Shl(bits, half), hn::Sub(rows, half));
}
HWY_INLINE WordVector shifted_down(WordVector bits, WordVector rows) {
  if (FRIENDS4_HAS_AVX2) return hn::Shr(bits, rows);
  const WordVector half = hn::ShiftRight<1>(rows);
  return hn::Shr(hn::Shr(bits, half), hn::Sub(rows, half));
}

/// Finds a stack's squares, from the top tile down, and stores their lower two blocks in `holes`.
/// Returns a bit for each column that has any. The stack to the right is `bands` tiles further on.
template <int Planes>
HWY_INLINE unsigned mark(Tiles<Planes> stack, std::ptrdiff_t bands) {
  const WordTag tag;
  WordVector any_holes = hn::Zero(tag);
  WordVector level_above = any_holes;
  std::array<WordVector, Planes> planes_above;
  for (WordVector& plane : planes_above) plane = any_holes;
  while (stack.top > stack.bottom) {
    Tile<Planes>& tile = *--stack.top;
    Tile<Planes>& right = stack.top[bands];
    const WordVector count = load(tile.count);
    const WordVector min_count = min_int32(count, lanes_from<1>(count, load(right.count)));
    WordVector right_diff = shifted_up(hn::Set(tag, ~Word{0}), min_count);  // No block, no match.
    WordVector above_diff = hn::Zero(tag);
    FRIENDS4_UNROLL(5)
    for (int plane = 0; plane < Planes; ++plane) {
      const WordVector current = load(tile.planes[plane]);
      const WordVector neighbour = lanes_from<1>(current, load(right.planes[plane]));
      right_diff = hn::Or(right_diff, hn::Xor(current, neighbour));
      above_diff = hn::Or(above_diff, hn::Xor(current, one_row_down(current, planes_above[plane])));
      planes_above[plane] = current;
    }
    const WordVector level = hn::Not(right_diff);  // Blocks that equal their right neighbour.
    const WordVector squares =
        hn::AndNot(above_diff, hn::And(level, one_row_down(level, level_above)));
    level_above = level;

    // A square also makes holes in the column to its right, which for our last column is in the
    // next stack. So `squares` goes into that stack's `holes`, as the stack before did for ours.
    const WordVector lower_holes =
        hn::Or(squares, lanes_from<stack_width - 1>(load(tile.holes), squares));
    store(squares, right.holes);
    store(lower_holes, tile.holes);
    any_holes = hn::Or(any_holes, lower_holes);
  }
  return nonzero_lanes(any_holes);
}

/// Extends the holes that `mark` found by one row up, to cover whole squares. Appends each tile
/// that has holes to the list that ends at `holed_tiles`, and returns the list's new end.
template <int Planes>
HWY_INLINE Tile<Planes>** vanish(Tiles<Planes> stack, Tile<Planes>** holed_tiles) {
  WordVector below = hn::Zero(WordTag());
  for (Tile<Planes>& tile : std::span(stack.bottom, stack.top)) {
    const WordVector lower = load(tile.holes);
    // x + x is x << 1. Bit 0 comes from the tile below.
    const WordVector upper = hn::Or(hn::Add(lower, lower), hn::ShiftRight<word_rows - 1>(below));
    below = lower;
    store(hn::Or(lower, upper), tile.holes);
    *holed_tiles = &tile;  // Always stored, since a branch here would be unpredictable.
    holed_tiles += nonzero_lanes(hn::Or(lower, upper)) != 0 ? 1 : 0;
  }
  return holed_tiles;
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
    tile.count[lane] -= std::popcount(holes);
    removed += std::popcount(holes);
  }
  store(hn::Zero(WordTag()), tile.holes);
  return removed;
}

/// The second half of a fall: each word fills up from the one above it. With words of 8 rows:
///
///     above    . . l k j i h g          . . . . . l k j
///     current  . . . e d c b a    ->    i h g e d c b a
///
/// One pass closes up to 64 holes in a column. Returns whether the stack needs another.
template <int Planes>
HWY_INLINE bool fall_between_words(Tiles<Planes> stack) {
  const WordTag tag;
  const WordVector full = hn::Set(tag, word_rows);
  Tile<Planes>* tile = stack.bottom;
  std::array<WordVector, Planes> current;
  for (int plane = 0; plane < Planes; ++plane) current[plane] = load(tile->planes[plane]);
  WordVector count = load(tile->count);
  WordVector room_below = hn::Zero(tag);
  WordVector floating = hn::Zero(tag);
  for (; tile + 1 < stack.top; ++tile) {
    const Tile<Planes>& above = tile[1];
    FRIENDS4_UNROLL(5)
    for (int plane = 0; plane < Planes; ++plane) {
      const WordVector falling = load(above.planes[plane]);
      store(hn::Or(current[plane], shifted_up(falling, count)), tile->planes[plane]);
      current[plane] = shifted_down(falling, hn::Sub(full, count));
    }
    const WordVector total = hn::Add(count, load(above.count));
    const WordVector kept = min_int32(total, full);
    store(kept, tile->count);
    count = hn::Sub(total, kept);
    // Blocks still float in a column if they stand above a word that is not full.
    floating = hn::Or(floating, min_int32(room_below, total));
    room_below = hn::Or(room_below, hn::Sub(full, kept));
  }
  for (int plane = 0; plane < Planes; ++plane) store(current[plane], tile->planes[plane]);
  store(count, tile->count);
  return nonzero_lanes(floating) != 0;
}
