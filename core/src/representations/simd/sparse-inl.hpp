// The simd kernel for boards with few squares. The cells stay bytes, and a round touches only the
// columns that change, so a lone square does not pay for turning the whole board into planes.

/// Returns the lower row of each square between a column and its neighbour.
HWY_INLINE RowBits squares_between(const Strip& own, RowBits own_stacked, const Strip& neighbour) {
  const RowBits level = equal(own, neighbour).bits();
  return own_stacked & level & (level >> 1);
}

class Sparse {
 public:
  HWY_INLINE Sparse(Cells board, ColumnBits marked) : size_(board.size), marked_(marked) {
    const Strip above_top = Strip::from_row(size_.rows);
    const std::size_t stride = size_.rows;
    const int columns = size_.columns;
    const Cell* cells = board.data;
    FRIENDS4_UNROLL_COLUMNS
    for (int index = 0; index < Strip::height; ++index, cells += stride) {
      if (index == columns) break;
      column(index) = Strip::load(cells) | above_top;
    }
    column(-1) = column(columns) = Strip::filled(empty_cell);
  }

  HWY_INLINE Outcome play(int max_rounds, Board* after) {
    Outcome outcome;
    while (marked_ != 0 && outcome.rounds < max_rounds) {
      // Most games end within two rounds, and there this test would only be mispredicted.
      if (outcome.rounds >= 2 && std::has_single_bit(marked_) &&
          follow_lone_square(outcome, max_rounds))
        continue;
      outcome.removed += play_round();
      ++outcome.rounds;
    }
    if (after != nullptr) unpack(*after);
    return outcome;
  }

 private:
  friend struct ExhaustiveCheck;

  /// Plays a round in one pass over the changed columns, since every further loop would mispredict
  /// its exit. Each column is marked again right after its fall. If the next column changes too,
  /// it overwrites the mark between them.
  HWY_INLINE int play_round() {
    int removed = 0;
    RowBits left_squares = 0;
    ColumnBits changed = marked_ | (marked_ << 1);
    std::uint64_t marked = 0;  // Bit 0 is for the empty column at index -1.
    do {
      const int index = std::countr_zero(changed);
      const Strip before = column(index);
      const RowBits right_squares =
          squares_between(before, stacked(before).bits(), column(index + 1));
      const RowBits holes = vanish(left_squares | right_squares);
      left_squares = right_squares;
      removed += std::popcount(holes);
      const Strip cells = column(index) = fall(before, holes);
      marked = (marked & ~(std::uint64_t{1} << index)) | (mark(index, cells) << index);
      changed &= changed - 1;
    } while (changed != 0);
    marked_ = static_cast<ColumnBits>(marked >> 1);
    return removed;
  }

  /// Bit 0 tells whether the column has squares to its left, and bit 1 to its right.
  HWY_INLINE std::uint64_t mark(int index, const Strip& cells) {
    const RowBits own_stacked = stacked(cells).bits();
    return std::uint64_t{squares_between(cells, own_stacked, column(index - 1)) != 0} +
           2 * std::uint64_t{squares_between(cells, own_stacked, column(index + 1)) != 0};
  }

  static HWY_INLINE RowBits vanish(RowBits lower_holes) { return lower_holes | (lower_holes << 1); }

  /// Closes the holes from the top down, so that the lower ones keep their places. It takes two at
  /// a time where they touch, as the first two always do.
  static HWY_INLINE Strip fall(Strip cells, RowBits holes) {
    for (bool first = true; first || holes != 0; first = false) {
      const int top = Strip::height - 1 - std::countl_zero(holes);
      const RowBits hole_below = holes & (RowBits{1} << top >> 1);
      cells = first || hole_below != 0 ? closed<2>(cells, top - 1) : closed<1>(cells, top);
      holes ^= (RowBits{1} << top) | hole_below;
    }
    return cells;
  }

  template <int Holes>
  static HWY_INLINE Strip closed(const Strip& cells, int lowest_hole) {
    const Strip moving = Strip::from_row(lowest_hole);
    return (cells.lowered<Holes>() & moving) | without(cells, moving);
  }

  /// Plays rounds in registers for as long as each leaves one square in the same two columns. That
  /// square can only be one row below the last, so the next fall need not wait for the search.
  /// Returns false, with nothing done, if the columns have several squares.
  HWY_INLINE bool follow_lone_square(Outcome& outcome, int max_rounds) {
    const int index = std::countr_zero(marked_);
    const Strip outer_left = column(index - 1);
    const Strip outer_right = column(index + 2);
    const RowBits outer_left_stacked = stacked(outer_left).bits();
    const RowBits outer_right_stacked = stacked(outer_right).bits();
    Strip left = column(index);
    Strip right = column(index + 1);
    RowBits inside = squares_between(left, stacked(left).bits(), right);
    if (!std::has_single_bit(inside)) return false;
    int row = std::countr_zero(inside);
    RowBits to_left = 0;
    RowBits to_right = 0;
    do {
      left = closed<2>(left, row);
      right = closed<2>(right, row--);
      outcome.removed += 4;
      inside = squares_between(left, stacked(left).bits(), right);
      to_left = squares_between(outer_left, outer_left_stacked, left);
      to_right = squares_between(outer_right, outer_right_stacked, right);
    } while (++outcome.rounds < max_rounds && (to_left | to_right) == 0 && inside != 0);
    column(index) = left;
    column(index + 1) = right;
    marked_ = (ColumnBits{to_left != 0} << index >> 1) | (ColumnBits{inside != 0} << index) |
              (ColumnBits{to_right != 0} << index << 1);
    return true;
  }

  HWY_INLINE void unpack(Board& after) {
    const Size size = size_;
    Cell* cells = BoardWriter::write(after, size);
    for (int index = 0; index < size.columns; ++index, cells += size.rows)
      column(index).store(cells);
  }

  // With an empty column on either side, no edge needs a test.
  HWY_INLINE Strip& column(int index) { return columns_[index + 1]; }

  std::array<Strip, Strip::height + 2> columns_;
  Size size_;
  ColumnBits marked_;  // The left column of each pair that has a square.
};
