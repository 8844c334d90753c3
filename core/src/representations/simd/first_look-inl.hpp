// Finds which columns of a board of up to 32x32 have squares, straight from its cells. For a board
// with none this is all the work, at little more than the cost of reading it.

/// A bit for each column; bit 0 is the leftmost.
using ColumnBits = std::uint32_t;

/// A mask of the blocks that equal the one above. The 0x7F keeps two empty cells from matching.
HWY_INLINE Strip same_as_above(const Strip& cells, const Strip& above) {
  return equal(cells, above & Strip::filled(0x7F));
}
HWY_INLINE Strip same_as_above(const Strip& cells) {
  return same_as_above(cells, cells.shifted_down<1>());
}

/// Shifts each byte right by one, and sets its top bit where `condition` is 0xFF. The average
/// `(byte + condition + 1) / 2` does both at once, provided that the byte's lowest bit is 0.
HWY_INLINE Strip shift_in_top_bit(Strip bits, const Strip& condition) {
  for (int i = 0; i < Strip::vec_count; ++i)
    bits.vecs[i] = hn::AverageRound(bits.vecs[i], condition.vecs[i]);
  return bits;
}

/// Bit c of the result is set if columns c and c + 1 hold a square.
HWY_INLINE ColumnBits pairs_with_squares(Cells board) {
  const std::size_t stride = board.size.rows;
  const int pair_count = board.size.columns - 1;
  // A group covers eight pairs of columns: a byte per row, with a bit per pair that has a square.
  const Strip none = Strip::filled(0);
  std::array groups{none, none, none, none};
  const Cell* cells = board.data;
  Strip left = Strip::load(cells);
  Strip left_stacked = equal(left, Strip::load(cells + 1));  // Equal to the cell above.
  FRIENDS4_UNROLL_COLUMNS
  for (int pair = 0; pair + 1 < Strip::height; ++pair) {
    if (pair == pair_count) break;
    cells += stride;
    const Strip right = Strip::load(cells);
    const Strip above = Strip::load(cells + 1);
    // Every square includes an odd column, so only odd columns need to rule out empty cells.
    const Strip right_stacked = pair % 2 == 0 ? same_as_above(right, above) : equal(right, above);
    groups[pair / 8] =
        shift_in_top_bit(groups[pair / 8], left_stacked & right_stacked & equal(left, right));
    left = right;
    left_stacked = right_stacked;
  }
  // No square starts in the top row or above it. There the loads ran on into the next column.
  const Strip any = groups[0] | groups[1] | groups[2] | groups[3];
  if ((~equal(any, none).bits() & lowest_rows(board.size.rows - 1)) == 0) return 0;
  // Merge each group's rows. The last group had fewer than eight shifts, so its bits are too high.
  ColumnBits found = 0;
  FRIENDS4_UNROLL(4)
  for (int group = 0; group < 4; ++group) {
    Cell group_bits = 0;
    for (const Strip::Vector vector :
         without(groups[group], Strip::mask_from_row(board.size.rows - 1)).vecs)
      group_bits |= or_of_lanes(vector);
    const int shifts_missed = group == pair_count / 8 ? 8 - pair_count % 8 : 0;
    found |= ColumnBits{group_bits} >> shifts_missed << 8 * group;
  }
  return found;
}
