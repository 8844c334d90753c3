// Finds which columns of a board of up to 32x32 have squares, straight from its cells. For a board
// with none this is all the work, at little more than the cost of reading it.

/// A bit for each column; bit 0 is the leftmost.
using ColumnBits = std::uint32_t;

/// Where a block has its like on top.
HWY_INLINE Strip stacked(const Strip& cells, const Strip& above) {
  return equal(cells, above & Strip::filled(0x7F));  // So that no empty cell has its like.
}
HWY_INLINE Strip stacked(const Strip& cells) { return stacked(cells, cells.lowered<1>()); }

/// Halves each cell of `bits`, and sets its top bit where `condition` holds. Exact eight times.
HWY_INLINE Strip shifted_in(Strip bits, const Strip& condition) {
  for (int i = 0; i < Strip::part_count; ++i)
    bits.parts[i] = hn::AverageRound(bits.parts[i], condition.parts[i]);
  return bits;
}

/// Four bytes, lowest first, each the OR of all the cells of one strip.
HWY_INLINE std::uint32_t or_of_each(const Strip& a, const Strip& b, const Strip& c,
                                    const Strip& d) {
#if FRIENDS4_WHOLE_STRIPS
  const Strip::Tag bytes;
  const hn::Repartition<std::uint16_t, Strip::Tag> pairs;
  const hn::Repartition<std::uint32_t, Strip::Tag> words;
  const auto fold = [](auto tag, auto x, auto y) HWY_ATTR {
    return hn::Or(hn::InterleaveLower(tag, hn::BitCast(tag, x), hn::BitCast(tag, y)),
                  hn::InterleaveUpper(tag, hn::BitCast(tag, x), hn::BitCast(tag, y)));
  };
  auto all = hn::BitCast(
      words, fold(pairs, fold(bytes, a.parts[0], b.parts[0]), fold(bytes, c.parts[0], d.parts[0])));
  all = hn::Or(all, hn::SwapAdjacentBlocks(all));
  all = hn::Or(all, hn::Shuffle1032(all));
  return hn::GetLane(hn::Or(all, hn::Shuffle2301(all)));
#else
  std::uint32_t all = 0;
  for (const Strip* strip : {&d, &c, &b, &a}) {
    std::array<Cell, Strip::height> cells;
    strip->store(cells.data());
    all <<= 8;
    for (const Cell cell : cells) all |= cell;
  }
  return all;
#endif
}

/// Where the squares are. A strip has a byte for each row, with a bit for each of eight pairs of
/// columns, which is set if a square has its lower left cell there.
inline constexpr int group_size = 8;
using SquareMap = std::array<Strip, Strip::height / group_size>;

HWY_INLINE SquareMap map_squares(Cells board) {
  const std::size_t stride = board.size.rows;
  const int columns = board.size.columns;
  const Cell* cells = board.data;
  SquareMap groups;
  for (Strip& group : groups) group = Strip::filled(0);
  Strip left = Strip::load(cells);
  Strip left_stacked = equal(left, Strip::load(cells + 1));
  FRIENDS4_UNROLL_COLUMNS
  for (int pair = 0; pair + 1 < Strip::height; ++pair) {
    if (pair + 1 == columns) break;
    cells += stride;
    const Strip right = Strip::load(cells);
    const Strip above = Strip::load(cells + 1);
    // Every square has an odd column, so only those need rule out empty cells.
    const Strip right_stacked = pair % 2 == 0 ? stacked(right, above) : equal(right, above);
    Strip& group = groups[pair / group_size];
    group = shifted_in(group, left_stacked & right_stacked & equal(left, right));
    left = right;
    left_stacked = right_stacked;
  }
  return groups;
}

/// Bits come into a byte from the top, so those of a last group of fewer than eight stop short.
HWY_INLINE ColumnBits with_last_group_lowered(ColumnBits pairs, int pair_count) {
  const int in_whole_groups = pair_count / group_size * group_size;
  const ColumnBits in_place = lowest_rows(in_whole_groups);
  const int steps_missed = group_size - (pair_count - in_whole_groups);
  return (pairs & in_place) | ((pairs & ~in_place) >> steps_missed);
}

/// Bit c is set if columns c and c + 1 hold a square.
HWY_INLINE ColumnBits pairs_with_squares(Cells board) {
  const SquareMap groups = map_squares(board);
  // No square starts in the top row, and above it a strip holds the next column's cells.
  const RowBits lower_rows = lowest_rows(board.size.rows - 1);
  const Strip any = groups[0] | groups[1] | groups[2] | groups[3];
  if ((~equal(any, Strip::filled(0)).bits() & lower_rows) == 0) return 0;
  const Strip outside = Strip::from_row(board.size.rows - 1);  // ~lower_rows, as bytes.
  const ColumnBits pairs = or_of_each(without(groups[0], outside), without(groups[1], outside),
                                      without(groups[2], outside), without(groups[3], outside));
  return with_last_group_lowered(pairs, board.size.columns - 1);
}
