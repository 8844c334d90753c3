// The simd kernel for boards with few squares. The cells stay bytes, and a round touches only the
// columns that change, so a single square does not pay for turning the whole board into planes.

/// Returns a bit for the lower row of each square that a column forms with its neighbour. `stacked`
/// has a bit for each block of `cells` that equals the block above it.
HWY_INLINE RowBits squares_between(const Strip& cells, RowBits stacked, const Strip& neighbour) {
  const RowBits same_as_neighbour = equal(cells, neighbour).bits();
  return stacked & same_as_neighbour & (same_as_neighbour >> 1);
}

class Sparse {
 public:
  /// Copies the columns, and surrounds them with empty cells. `pairs_with_squares` gives `marked`.
  HWY_INLINE Sparse(Cells board, ColumnBits marked) : size_(board.size), marked_pairs_(marked) {
    const Strip above_top = Strip::mask_from_row(size_.rows);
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
    while (marked_pairs_ != 0 && outcome.rounds < max_rounds) {
      // Skip the shortcut for two rounds: most games end by then, and would mispredict its test.
      if (outcome.rounds >= 2 && std::has_single_bit(marked_pairs_) &&
          play_single_squares(outcome, max_rounds))
        continue;
      outcome.removed += play_round();
      ++outcome.rounds;
    }
    if (after != nullptr) unpack(*after);
    return outcome;
  }

 private:
  friend struct ExhaustiveCheck;

  /// Plays a round and returns the blocks removed. One loop over the changed columns does vanish,
  /// fall and the next round's mark, since each further loop would mispredict its exit.
  HWY_INLINE int play_round() {
    int removed = 0;
    RowBits left_squares = 0;
    ColumnBits changed_columns = marked_pairs_ | (marked_pairs_ << 1);
    std::uint64_t next_marked = 0;  // Bit i is for the columns i - 1 and i.
    do {
      const int index = std::countr_zero(changed_columns);
      const Strip before = column(index);
      const RowBits right_squares =
          squares_between(before, same_as_above(before).bits(), column(index + 1));
      const RowBits holes = vanish(left_squares | right_squares);
      left_squares = right_squares;
      removed += std::popcount(holes);
      const Strip cells = column(index) = fall(before, holes);
      // If the left neighbour changed, it set this bit before this column fell, so replace it.
      next_marked = (next_marked & ~(std::uint64_t{1} << index)) | (mark(index, cells) << index);
      changed_columns &= changed_columns - 1;
    } while (changed_columns != 0);
    marked_pairs_ = static_cast<ColumnBits>(next_marked >> 1);
    return removed;
  }

  /// Looks for squares that the column forms with its neighbours: bit 0 for left, bit 1 for right.
  HWY_INLINE std::uint64_t mark(int index, const Strip& cells) {
    const RowBits stacked = same_as_above(cells).bits();
    return std::uint64_t{squares_between(cells, stacked, column(index - 1)) != 0} +
           2 * std::uint64_t{squares_between(cells, stacked, column(index + 1)) != 0};
  }

  static HWY_INLINE RowBits vanish(RowBits lower_holes) { return lower_holes | (lower_holes << 1); }

  /// Closes a column's holes from the top down, so that the lower ones keep their places. Two holes
  /// that touch close in one step. The top two always touch, since a square is two rows high.
  static HWY_INLINE Strip fall(Strip cells, RowBits holes) {
    for (bool is_top = true; is_top || holes != 0; is_top = false) {
      const int top = Strip::height - 1 - std::countl_zero(holes);
      const RowBits hole_below = holes & (RowBits{1} << top >> 1);
      cells = is_top || hole_below != 0 ? fall_into<2>(cells, top - 1) : fall_into<1>(cells, top);
      holes ^= (RowBits{1} << top) | hole_below;
    }
    return cells;
  }

  /// Moves the cells down into `Holes` adjacent holes. The cells below `lowest_hole` stay.
  template <int Holes>
  static HWY_INLINE Strip fall_into(const Strip& cells, int lowest_hole) {
    const Strip moving = Strip::mask_from_row(lowest_hole);
    return (cells.shifted_down<Holes>() & moving) | without(cells, moving);
  }

  /// A shortcut for when only one pair of columns has a square. It keeps the pair in registers, and
  /// plays on while each round makes one new square there and none with the columns beside it.
  /// Returns false, with nothing done, if the pair starts with several squares.
  HWY_INLINE bool play_single_squares(Outcome& outcome, int max_rounds) {
    const int index = std::countr_zero(marked_pairs_);
    const Strip outer_left = column(index - 1);
    const Strip outer_right = column(index + 2);
    const RowBits outer_left_stacked = same_as_above(outer_left).bits();
    const RowBits outer_right_stacked = same_as_above(outer_right).bits();
    Strip left = column(index);
    Strip right = column(index + 1);
    RowBits in_pair = squares_between(left, same_as_above(left).bits(), right);
    if (!std::has_single_bit(in_pair)) return false;
    int row = std::countr_zero(in_pair);
    RowBits to_left = 0;  // Like `in_pair`, these have a bit for each square.
    RowBits to_right = 0;
    do {
      left = fall_into<2>(left, row);
      right = fall_into<2>(right, row);
      --row;  // A new square in this pair can only be here, so the next fall can start at once.
      outcome.removed += 4;
      in_pair = squares_between(left, same_as_above(left).bits(), right);
      to_left = squares_between(outer_left, outer_left_stacked, left);
      to_right = squares_between(outer_right, outer_right_stacked, right);
    } while (++outcome.rounds < max_rounds && (to_left | to_right) == 0 && in_pair != 0);
    column(index) = left;
    column(index + 1) = right;
    marked_pairs_ = (ColumnBits{to_left != 0} << index >> 1) | (ColumnBits{in_pair != 0} << index) |
                    (ColumnBits{to_right != 0} << index << 1);
    return true;
  }

  HWY_INLINE void unpack(Board& after) {
    const Size size = size_;
    Cell* cells = BoardWriter::write(after, size);
    for (int index = 0; index < size.columns; ++index, cells += size.rows)
      column(index).store(cells);
  }

  // Indices -1 and `size_.columns` are empty columns, so that no edge needs a test.
  HWY_INLINE Strip& column(int index) { return columns_[index + 1]; }

  std::array<Strip, Strip::height + 2> columns_;
  Size size_;
  ColumnBits marked_pairs_;  // Bit c is set if columns c and c + 1 hold a square.
};
