// The simd kernel for boards with many squares: bit planes, with a 32-bit lane for each column.
// docs/kernel.md works through an example.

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
    const RowBits rows = lowest_rows(size.rows);
    const hn::RebindToSigned<Tag> numbers;
    const auto first_columns = hn::Mul(hn::Iota(numbers, 0), hn::Set(numbers, vectors));
    FRIENDS4_UNROLL_COLUMNS
    for (int v = 0; v < vectors; ++v) {
      const auto on_board = hn::Lt(first_columns, hn::Set(numbers, size.columns - v));
      blocks_[v] = hn::IfThenElseZero(hn::RebindMask(Tag(), on_board), hn::Set(Tag(), rows));
      // Any value will do. Zero would let g++ use `rep stos`, which is slow to start.
      for (Plane& plane : planes_) plane[v] = blocks_[v];
    }
  }

  HWY_INLINE void set_plane(int plane, const Plane& bits) { planes_[plane] = bits; }

  /// Fills the planes. Returns false if the board has a cell that the coding cannot hold.
  template <class Coding>
  HWY_INLINE bool pack(Cells board, const Coding& coding) {
    const RowBits rows = lowest_rows(board.size.rows);
    const int columns = board.size.columns;
    const std::size_t stride = board.size.rows;
    const Cell* cells = board.data;
    Strip strays = Strip::filled(0);
    FRIENDS4_UNROLL_COLUMNS
    for (int column = 0; column < Width; ++column, cells += stride) {
      if (column == columns) break;
      const Strip codes = coding.codes_of(Strip::load(cells));
      FRIENDS4_UNROLL(5)
      for (int plane = 0; plane < Planes; ++plane)
        set_lane(planes_[plane], column, codes.bits(plane));
      if constexpr (Planes == AnyColours::planes) {
        set_lane(blocks_, column, rows & ~codes.bits());
      } else {
        strays = strays | codes;
      }
    }
    return (from_colour(strays, 1 << Planes).bits() & rows) == 0;
  }

#if FRIENDS4_WIDE
  template <class Coding>
  requires(Width == Strip::height) HWY_INLINE bool pack(Cells board, const Coding& coding) {
    // A word has two columns. The bits above them do not matter.
    const std::size_t stride = 2 * rows_;
    const PackedWords<Planes> left(board, 0, stride, coding);
    const PackedWords<Planes> right(board, 8 * stride, stride, coding);
    FRIENDS4_UNROLL(5)
    for (int plane = 0; plane < Planes; ++plane)
      planes_[plane] = dealt(left.planes[plane], right.planes[plane], rows_);
    const Plane empty = dealt(left.empty, right.empty, rows_);
    if constexpr (Planes == AnyColours::planes)
      blocks_ = {hn::AndNot(empty[0], blocks_[0]), hn::AndNot(empty[1], blocks_[1])};
    return (left.strays | right.strays) << (64 - stride) == 0;
  }
#endif

  HWY_INLINE Outcome play(int max_rounds) {
    if constexpr (vectors != 2) return play_in_memory(max_rounds);
    Lanes copy = *this;  // g++ keeps a local in registers. More vectors would not fit there.
    const Outcome outcome = copy.play_in_place(max_rounds);
    *this = copy;
    return outcome;
  }

  /// Plays two boards interleaved. One alone leaves the CPU idle, as each step waits for the last.
  static HWY_INLINE std::array<Outcome, 2> play_both(Lanes first, Lanes second) {
    Tally first_tally{hn::Zero(Tag()), 0};
    Tally second_tally = first_tally;
    for (;;) {
      Plane first_marks;
      Plane second_marks;
      const int first_goes_on = first.mark(first_marks);
      const int second_goes_on = second.mark(second_marks);
      if ((first_goes_on | second_goes_on) == 0) break;
      first.clear(first_marks, first_tally);
      second.clear(second_marks, second_tally);
      first_tally.rounds += first_goes_on;
      second_tally.rounds += second_goes_on;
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

  // The first rounds leave the most runs of holes in a column. In these, pext measured faster.
  static constexpr int pext_rounds = vectors == 1 || Planes > 2 ? 0 : Planes == 2 ? 2 : all_rounds;

  struct Tally {
    Vector removed;
    int rounds;

    [[nodiscard]] HWY_INLINE Outcome outcome() const {
      return {static_cast<int>(hn::GetLane(hn::SumOfLanes(Tag(), removed))), rounds};
    }
  };

  HWY_NOINLINE Outcome play_in_memory(int max_rounds) { return play_in_place(max_rounds); }

  HWY_INLINE Outcome play_in_place(int max_rounds) {
    Plane marks;
    Tally tally{hn::Zero(Tag()), 0};
    for (; tally.rounds < max_rounds && mark(marks); ++tally.rounds) clear(marks, tally);
    return tally.outcome();
  }

  /// Finishes a round after `mark`, with the fastest fall for this CPU and round.
  HWY_INLINE void clear(Plane& marks, Tally& tally) {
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

  /// Marks the lower left block of each square.
  HWY_INLINE bool mark(Plane& marks) const {
    Vector any = hn::Zero(Tag());
    for (int v = 0; v < vectors; ++v) {
      Vector unlike_right = hn::Zero(Tag());
      Vector unlike_above = hn::Zero(Tag());
      for (const Plane& plane : planes_) {
        unlike_right = hn::Or(unlike_right, hn::Xor(plane[v], right_of(plane, v)));
        unlike_above = hn::Or(unlike_above, hn::Xor(plane[v], hn::ShiftRight<1>(plane[v])));
      }
      Vector two_blocks = hn::And(blocks_[v], right_of(blocks_, v));
      // The last column's right neighbour wraps round to the first, so it is masked out.
      if (v == vectors - 1)
        two_blocks = hn::IfThenElseZero(hn::FirstN(Tag(), lanes - 1), two_blocks);
      const Vector pair_above = hn::ShiftRight<1>(hn::AndNot(unlike_right, two_blocks));
      marks[v] = hn::AndNot(hn::Or(unlike_right, unlike_above), pair_above);
      any = hn::Or(any, marks[v]);
    }
    return !is_zero(any);
  }

  /// Turns each mark into the four holes of its square.
  static HWY_INLINE void vanish(Plane& marks) {
    Vector left = rotate<lanes - 1>(marks[vectors - 1]);
    for (Vector& own : marks) {
      const Vector lower_holes = hn::Or(own, left);
      left = own;
      own = hn::Or(lower_holes, hn::Add(lower_holes, lower_holes));
    }
  }

  /// Removes the holes in row 32 first, because `fall` needs a spare bit above each run of holes.
  HWY_INLINE void drop_top_row(Plane& marks, Vector& removed) {
    for (int v = 0; v < vectors; ++v) {
      shorten(v, hn::ShiftRight<31>(marks[v]), removed);
      marks[v] = hn::And(marks[v], hn::Set(Tag(), 0x7FFFFFFF));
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
  /// The holes keep their places while the blocks move. So the test that ends the loop does not
  /// wait for the shifts, and a mispredicted exit is found while they are still under way.
  HWY_INLINE void fall(Plane& marks, Vector& removed) {
    Plane fallen;
    for (Vector& rows : fallen) rows = hn::Zero(Tag());
    Vector any;
    do {
      any = hn::Zero(Tag());
      for (int v = 0; v < vectors; ++v) {
        Vector& holes = marks[v];
        const Vector from_start = hn::Or(holes, hn::Sub(hn::Zero(Tag()), holes));
        const Vector carried = hn::Sub(holes, from_start);
        holes = hn::And(holes, carried);
        any = hn::Or(any, holes);
        const Vector length = distance(from_start, hn::Sub(holes, carried));
        const Vector falling = hn::Shr(from_start, fallen[v]);
        for (Plane& plane : planes_) {
          plane[v] =
              hn::Or(hn::AndNot(falling, plane[v]), hn::And(falling, hn::Shr(plane[v], length)));
        }
        fallen[v] = hn::Add(fallen[v], length);
      }
    } while (!is_zero(any));
    for (int v = 0; v < vectors; ++v) shorten(v, fallen[v], removed);
  }

#if FRIENDS4_HAS_PEXT
  /// Closes all the holes at once, for the fixed price of about two passes and no misprediction.
  /// One pext serves two columns, and leaves the upper one too low by the lower one's holes.
  HWY_INLINE void fall_by_pext(const Plane& marks, Vector& removed) {
    Plane kept;
    for (int v = 0; v < vectors; ++v) kept[v] = hn::Not(marks[v]);
    for (Plane& plane : planes_) pext_each_word(plane, kept);

    const hn::Repartition<std::uint64_t, Tag> pairs;
    for (int v = 0; v < vectors; ++v) {
      const Vector holes = hn::PopulationCount(marks[v]);
      const auto lower_holes = hn::And(hn::BitCast(pairs, holes), hn::Set(pairs, 0xFF));
      for (Plane& plane : planes_) {
        const Vector raised =
            hn::BitCast(Tag(), hn::Shl(hn::BitCast(pairs, plane[v]), lower_holes));
        plane[v] = hn::OddEven(raised, plane[v]);
      }
      shorten(v, holes, removed);
    }
  }
#endif

#if FRIENDS4_WIDE
  HWY_INLINE void fall_by_drops(const Plane& marks, Vector& removed) {
    for (int v = 0; v < vectors; ++v) {
      const Drops drops(marks[v]);
      for (Plane& plane : planes_) plane[v] = drops.applied_to(plane[v]);
      shorten(v, hn::PopulationCount(marks[v]), removed);
    }
  }
#endif

  HWY_INLINE void shorten(int v, Vector count, Vector& removed) {
    blocks_[v] = hn::Shr(blocks_[v], count);
    removed = hn::Add(removed, count);
  }

  /// Returns the difference of two masks' counts of trailing zeros, which AVX2 cannot count. The
  /// masks are the numbers -2^i and -2^j, so as floats they differ only in the exponent, by j - i.
  static HWY_INLINE Vector distance(Vector from_lower, Vector from_higher) {
    return hn::ShiftRight<23>(hn::Sub(as_float(from_higher), as_float(from_lower)));
  }

  static HWY_INLINE Vector as_float(Vector bits) {
    const auto number = hn::BitCast(hn::RebindToSigned<Tag>(), bits);
    return hn::BitCast(Tag(), hn::ConvertTo(hn::RebindToFloat<Tag>(), number));
  }

  static HWY_INLINE Vector right_of(const Plane& plane, int v) {
    return v + 1 < vectors ? plane[v + 1] : rotate<1>(plane[0]);
  }

  /// Lane i takes the value of lane i + Steps, counted round.
  template <int Steps>
  static HWY_INLINE Vector rotate(Vector vector) {
    const auto* sources = table_of<int, lanes>([](int lane) { return (lane + Steps) % lanes; });
    return hn::TableLookupLanes(vector, hn::SetTableIndices(Tag(), sources));
  }

  static HWY_INLINE bool is_zero(Vector vector) {
    return hn::AllTrue(Tag(), hn::Eq(vector, hn::Zero(Tag())));
  }

  static constexpr std::size_t offset_of(unsigned column) {
    return (column % vectors * lanes + column / vectors) * sizeof(RowBits);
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
