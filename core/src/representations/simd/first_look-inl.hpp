// Finds which columns of a board of up to 32x32 have squares, straight from its cells. For a board
// with none this is all the work, at little more than the cost of reading it.

/// A bit for each column; bit 0 is the leftmost.
using ColumnBits = std::uint32_t;

/// A mask of the blocks that have an equal block on top.
HWY_INLINE Strip stacked(const Strip& cells, const Strip& above) {
  return equal(cells, above & Strip::filled(0x7F));  // The mask keeps empty cells from matching.
}
HWY_INLINE Strip stacked(const Strip& cells) { return stacked(cells, cells.lowered<1>()); }

/// Shifts each byte right, and sets its top bit where `condition` holds. An average does both in
/// one instruction, and rounds nothing in the first eight steps.
HWY_INLINE Strip shifted_in(Strip bits, const Strip& condition) {
  for (int i = 0; i < Strip::part_count; ++i)
    bits.parts[i] = hn::AverageRound(bits.parts[i], condition.parts[i]);
  return bits;
}

/// Bit c is set if columns c and c + 1 hold a square.
HWY_INLINE ColumnBits pairs_with_squares(Cells board) {
  const std::size_t stride = board.size.rows;
  const int pairs = board.size.columns - 1;
  // A byte for each row, with a bit for each of eight pairs that has a square's lower left there.
  const Strip none = Strip::filled(0);
  std::array groups{none, none, none, none};
  const Cell* cells = board.data;
  Strip left = Strip::load(cells);
  Strip left_stacked = equal(left, Strip::load(cells + 1));
  FRIENDS4_UNROLL_COLUMNS
  for (int pair = 0; pair + 1 < Strip::height; ++pair) {
    if (pair == pairs) break;
    cells += stride;
    const Strip right = Strip::load(cells);
    const Strip above = Strip::load(cells + 1);
    // Every square has an odd column, so only those need rule out empty cells.
    const Strip right_stacked = pair % 2 == 0 ? stacked(right, above) : equal(right, above);
    groups[pair / 8] =
        shifted_in(groups[pair / 8], left_stacked & right_stacked & equal(left, right));
    left = right;
    left_stacked = right_stacked;
  }
  // No square starts in the top row, and above it a strip holds the next column's cells.
  const Strip any = groups[0] | groups[1] | groups[2] | groups[3];
  if ((~equal(any, none).bits() & lowest_rows(board.size.rows - 1)) == 0) return 0;
  ColumnBits found = 0;
  FRIENDS4_UNROLL(4)
  for (int group = 0; group < 4; ++group) {
    Cell own = 0;
    for (const Strip::Part part :
         without(groups[group], Strip::from_row(board.size.rows - 1)).parts)
      own |= union_of_lanes(part);
    const int steps_missed = group == pairs / 8 ? 8 - pairs % 8 : 0;
    found |= ColumnBits{own} >> steps_missed << 8 * group;
  }
  return found;
}
