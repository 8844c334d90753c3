// The simd kernel for many squares: bit planes, with a 32-bit lane per column. See docs/kernel.md.

/// Up to `Width` columns as bit planes. The columns are dealt to the vectors in turn, so that a
/// column's right neighbour is the same lane of the next vector, and only the last needs a shuffle:
///
///     vector 0:  0  4  8 12 ...      vector 2:  2  6 10 14 ...
///     vector 1:  1  5  9 13 ...      vector 3:  3  7 11 15 ...
template <int Planes, int Width>
class Lanes {
 public:
  using Tag = hn::CappedTag<RowBits, std::min(Width, FRIENDS4_WIDE ? 16 : 8)>;
  using Vector = hn::Vec<Tag>;
  static constexpr int lanes = static_cast<int>(hn::MaxLanes(Tag()));
  static constexpr int vectors = Width / lanes;
  using Plane = std::array<Vector, vectors>;

  /// Starts with every column full. `pack` or `set_plane` then gives the colours.
  HWY_INLINE explicit Lanes(Size size) : rows_(size.rows) {
    const RowBits row_mask = lowest_rows(size.rows);
    const hn::RebindToSigned<Tag> signed_tag;
    const auto vector_0_columns = hn::Mul(hn::Iota(signed_tag, 0), hn::Set(signed_tag, vectors));
    FRIENDS4_UNROLL_COLUMNS
    for (int v = 0; v < vectors; ++v) {
      const auto on_board = hn::Lt(vector_0_columns, hn::Set(signed_tag, size.columns - v));
      blocks_[v] = hn::IfThenElseZero(hn::RebindMask(Tag(), on_board), hn::Set(Tag(), row_mask));
      // Any first value will do. For zero, g++ would use `rep stos`, which is slow to start.
      for (Plane& plane : planes_) plane[v] = blocks_[v];
    }
  }

  HWY_INLINE void set_plane(int plane, const Plane& bits) { planes_[plane] = bits; }

  /// Fills the planes. Returns false if the board has a cell that the coding cannot hold.
  template <class Coding>
  HWY_INLINE bool pack(Cells board, const Coding& coding) {
    const RowBits row_mask = lowest_rows(board.size.rows);
    const int columns = board.size.columns;
    const std::size_t stride = board.size.rows;
    const Cell* cells = board.data;
    Strip or_of_codes = Strip::filled(0);
    FRIENDS4_UNROLL_COLUMNS
    for (int column = 0; column < Width; ++column, cells += stride) {
      if (column == columns) break;
      const Strip codes = coding.codes_of(Strip::load(cells));
      FRIENDS4_UNROLL(5)
      for (int plane = 0; plane < Planes; ++plane)
        set_lane(planes_[plane], column, codes.bits(plane));
      if constexpr (Planes == AnyColours::planes) {
        set_lane(blocks_, column, row_mask & ~codes.bits(empty_bit));
      } else {
        or_of_codes = or_of_codes | codes;
      }
    }
    return (at_least(or_of_codes, 1 << Planes).bits() & row_mask) == 0;
  }

#if FRIENDS4_WIDE
  /// `pack` for 512 bits. Each 64-bit word takes two columns, so `left` has columns 0 to 15.
  template <class Coding>
  requires(Width == Strip::height) HWY_INLINE bool pack(Cells board, const Coding& coding) {
    const std::size_t stride = 2 * rows_;
    const PackedWords<Planes> left(board, 0, stride, coding);
    const PackedWords<Planes> right(board, 8 * stride, stride, coding);
    FRIENDS4_UNROLL(5)
    for (int plane = 0; plane < Planes; ++plane)
      planes_[plane] = split_even_odd(left.planes[plane], right.planes[plane], rows_);
    const Plane empty = split_even_odd(left.empty, right.empty, rows_);
    if constexpr (Planes == AnyColours::planes)
      blocks_ = {hn::AndNot(empty[0], blocks_[0]), hn::AndNot(empty[1], blocks_[1])};
    return (left.uncoded | right.uncoded) << (64 - stride) == 0;  // Only two columns' bits count.
  }
#endif

  /// Plays the rounds. With two vectors to a plane it uses a copy, which g++ can keep in registers.
  HWY_INLINE Outcome play(int max_rounds) {
    if constexpr (vectors != 2) return play_out_of_line(max_rounds);
    Lanes copy = *this;
    const Outcome outcome = copy.play_inline(max_rounds);
    *this = copy;
    return outcome;
  }

  /// Plays two boards interleaved, to hide latency. If one ends first, it plays on with no effect.
  static HWY_INLINE std::array<Outcome, 2> play_both(Lanes first, Lanes second) {
    Tally first_tally{hn::Zero(Tag()), 0};
    Tally second_tally = first_tally;
    for (;;) {
      Plane first_marks;
      Plane second_marks;
      const int first_has_squares = first.mark(first_marks);
      const int second_has_squares = second.mark(second_marks);
      if ((first_has_squares | second_has_squares) == 0) break;
      first.finish_round(first_marks, first_tally);
      second.finish_round(second_marks, second_tally);
      first_tally.rounds += first_has_squares;
      second_tally.rounds += second_has_squares;
    }
    return {first_tally.outcome(), second_tally.outcome()};
  }

  template <class Coding>
  HWY_NOINLINE void unpack(Size size, Coding coding, Board& after) const {
    Cell* cells = BoardWriter::write(after, size);
    FRIENDS4_UNROLL(4)
    for (int column = 0; column < Width; ++column, cells += size.rows) {
      if (column == size.columns) break;
      const auto bits = [&](int plane) HWY_ATTR {
        return lane(plane < Planes ? planes_[plane] : blocks_, column);
      };
      unpack_strip(coding, bits).store(cells);
    }
  }

 private:
  friend struct ExhaustiveCheck;

  // How many rounds use pext. It measured faster with few planes, in early rounds with many holes.
  static constexpr int pext_rounds = vectors == 1 || Planes > 2 ? 0 : Planes == 2 ? 2 : all_rounds;

  struct Tally {
    Vector removed;  // A count in each lane.
    int rounds;

    [[nodiscard]] HWY_INLINE Outcome outcome() const {
      return {static_cast<int>(hn::GetLane(hn::SumOfLanes(Tag(), removed))), rounds};
    }
  };

  HWY_NOINLINE Outcome play_out_of_line(int max_rounds) { return play_inline(max_rounds); }

  HWY_INLINE Outcome play_inline(int max_rounds) {
    Plane marks;
    Tally tally{hn::Zero(Tag()), 0};
    for (; tally.rounds < max_rounds && mark(marks); ++tally.rounds) finish_round(marks, tally);
    return tally.outcome();
  }

  /// Removes the marked squares, and then runs the fastest fall for this CPU and round.
  HWY_INLINE void finish_round(Plane& marks, Tally& tally) {
    vanish(marks);
#if FRIENDS4_WIDE
    if constexpr (Width == Strip::height) return fall_by_drops(marks, tally.removed);
#endif
    if (HWY_UNLIKELY(rows_ == Strip::height)) drop_top_row(marks, tally.removed);
#if FRIENDS4_HAS_PEXT
    if (tally.rounds < pext_rounds && has_fast_pext()) return fall_by_pext(marks, tally.removed);
#endif
    fall(marks, tally.removed);
  }

  /// Marks the lower left block of each square, and returns whether there is one. That block equals
  /// its right and upper neighbours, and the pair above it matches too. `AndNot(a, b)` is `~a & b`.
  HWY_INLINE bool mark(Plane& marks) const {
    Vector any_marks = hn::Zero(Tag());
    for (int v = 0; v < vectors; ++v) {
      Vector right_diff = hn::Zero(Tag());
      Vector above_diff = hn::Zero(Tag());
      for (const Plane& plane : planes_) {
        right_diff = hn::Or(right_diff, hn::Xor(plane[v], right_of(plane, v)));
        above_diff = hn::Or(above_diff, hn::Xor(plane[v], hn::ShiftRight<1>(plane[v])));
      }
      Vector two_blocks = hn::And(blocks_[v], right_of(blocks_, v));
      // The last column's right neighbour wraps round to the first, so it is masked out.
      if (v == vectors - 1)
        two_blocks = hn::IfThenElseZero(hn::FirstN(Tag(), lanes - 1), two_blocks);
      const Vector pair_above_matches = hn::ShiftRight<1>(hn::AndNot(right_diff, two_blocks));
      marks[v] = hn::AndNot(hn::Or(right_diff, above_diff), pair_above_matches);
      any_marks = hn::Or(any_marks, marks[v]);
    }
    return !is_zero(any_marks);
  }

  /// Turns each mark into its square's four holes, by spreading it a column right and a row up.
  static HWY_INLINE void vanish(Plane& marks) {
    // Vector 0's left neighbours are in the last vector, one lane down. The wrapped lane is clear.
    Vector left = rotate_lanes<lanes - 1>(marks[vectors - 1]);
    for (Vector& current : marks) {
      const Vector lower_holes = hn::Or(current, left);
      left = current;
      current = hn::Or(lower_holes, hn::Add(lower_holes, lower_holes));  // x + x is x << 1.
    }
  }

  /// Closes the holes in row 31 alone, because `fall` needs a spare bit above each run of holes.
  HWY_INLINE void drop_top_row(Plane& holes, Vector& removed) {
    for (int v = 0; v < vectors; ++v) {
      shorten_columns(v, hn::ShiftRight<31>(holes[v]), removed);
      holes[v] = hn::And(holes[v], hn::Set(Tag(), 0x7FFFFFFF));
    }
  }

  /// Each pass closes the lowest run of holes in every column. With the floor on the right:
  ///
  ///     holes        0110 0011 1000
  ///     from_start   1111 1111 1000    holes | -holes
  ///     carried      0110 0100 0000    holes - from_start: a carry runs through the run
  ///     next holes   0110 0000 0000    holes & carried
  ///     from_end     1111 1100 0000    next holes - carried
  ///
  /// The holes stay at their first positions, and `fallen` counts how far each column has moved
  /// since. So the loop's test does not wait for the shifts, and a misprediction is found early.
  HWY_INLINE void fall(Plane& marks, Vector& removed) {
    Plane fallen;
    for (Vector& rows : fallen) rows = hn::Zero(Tag());
    Vector holes_left;
    do {
      holes_left = hn::Zero(Tag());
      for (int v = 0; v < vectors; ++v) {
        Vector& holes = marks[v];
        const Vector from_start = hn::Or(holes, hn::Sub(hn::Zero(Tag()), holes));
        const Vector carried = hn::Sub(holes, from_start);
        holes = hn::And(holes, carried);
        holes_left = hn::Or(holes_left, holes);
        const Vector length = run_length(from_start, hn::Sub(holes, carried));
        const Vector falling = hn::Shr(from_start, fallen[v]);
        for (Plane& plane : planes_) {
          plane[v] =
              hn::Or(hn::AndNot(falling, plane[v]), hn::And(falling, hn::Shr(plane[v], length)));
        }
        fallen[v] = hn::Add(fallen[v], length);
      }
    } while (!is_zero(holes_left));
    for (int v = 0; v < vectors; ++v) shorten_columns(v, fallen[v], removed);
  }

#if FRIENDS4_HAS_PEXT
  /// Closes all the holes at once. It costs about two passes of `fall`, and never mispredicts.
  HWY_INLINE void fall_by_pext(const Plane& holes, Vector& removed) {
    Plane kept;
    for (int v = 0; v < vectors; ++v) kept[v] = hn::Not(holes[v]);
    for (Plane& plane : planes_) pext_each_word(plane, kept);

    // A 64-bit pext covers two columns, so the odd one also fell by the even one's holes. Undo it.
    const hn::Repartition<std::uint64_t, Tag> tag64;
    for (int v = 0; v < vectors; ++v) {
      const Vector hole_count = hn::PopulationCount(holes[v]);
      const auto even_holes = hn::And(hn::BitCast(tag64, hole_count), hn::Set(tag64, 0xFF));
      for (Plane& plane : planes_) {
        const Vector raised = hn::BitCast(Tag(), hn::Shl(hn::BitCast(tag64, plane[v]), even_holes));
        plane[v] = hn::OddEven(raised, plane[v]);
      }
      shorten_columns(v, hole_count, removed);
    }
  }
#endif

#if FRIENDS4_WIDE
  /// Closes all the holes with no branch. `Drops` works out the shifts once, for all the planes.
  HWY_INLINE void fall_by_drops(const Plane& holes, Vector& removed) {
    for (int v = 0; v < vectors; ++v) {
      const Drops drops(holes[v]);
      for (Plane& plane : planes_) plane[v] = drops.close_holes_in(plane[v]);
      shorten_columns(v, hn::PopulationCount(holes[v]), removed);
    }
  }
#endif

  HWY_INLINE void shorten_columns(int v, Vector count, Vector& removed) {
    blocks_[v] = hn::Shr(blocks_[v], count);
    removed = hn::Add(removed, count);
  }

  /// Returns the length j - i of a run, from masks of the bits from i up and from j up. AVX2 cannot
  /// count low zeros, but the masks are -2^i and -2^j, whose float exponents (bit 23 on) give it.
  static HWY_INLINE Vector run_length(Vector from_start, Vector from_end) {
    return hn::ShiftRight<23>(hn::Sub(to_float_bits(from_end), to_float_bits(from_start)));
  }

  static HWY_INLINE Vector to_float_bits(Vector bits) {
    const auto number = hn::BitCast(hn::RebindToSigned<Tag>(), bits);
    return hn::BitCast(Tag(), hn::ConvertTo(hn::RebindToFloat<Tag>(), number));
  }

  /// The right neighbours of vector v's columns: the next vector, or vector 0 moved by one lane.
  static HWY_INLINE Vector right_of(const Plane& plane, int v) {
    return v + 1 < vectors ? plane[v + 1] : rotate_lanes<1>(plane[0]);
  }

  /// Lane i takes the value of lane i + Steps, wrapping round.
  template <int Steps>
  static HWY_INLINE Vector rotate_lanes(Vector vector) {
    const auto* sources = make_table<int, lanes>([](int lane) { return (lane + Steps) % lanes; });
    return hn::TableLookupLanes(vector, hn::SetTableIndices(Tag(), sources));
  }

  static HWY_INLINE bool is_zero(Vector vector) {
    return hn::AllTrue(Tag(), hn::Eq(vector, hn::Zero(Tag())));
  }

  static constexpr std::size_t offset_of(unsigned column) {
    return (column % vectors * lanes + column / vectors) * sizeof(RowBits);  // Vector, then lane.
  }

  static HWY_INLINE void set_lane(Plane& plane, int column, RowBits bits) {
    std::memcpy(reinterpret_cast<std::byte*>(&plane) + offset_of(column), &bits, sizeof bits);
  }

  static HWY_INLINE RowBits lane(const Plane& plane, int column) {
    RowBits bits = 0;
    std::memcpy(&bits, reinterpret_cast<const std::byte*>(&plane) + offset_of(column), sizeof bits);
    return bits;
  }

  std::array<Plane, Planes> planes_;
  Plane blocks_;  // Set where a block stands. Elsewhere the planes mean nothing.
  int rows_;
};
