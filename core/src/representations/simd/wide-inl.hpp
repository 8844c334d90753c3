// What `Lanes` does differently where a vector has 512 bits: 16 columns of a plane, or two of
// bytes.

using WideTag = hn::Full512<RowBits>;
using WideBits = hn::Vec<WideTag>;

/// The lanes of two narrow vectors in turn.
HWY_INLINE WideBits riffled(hn::Vec256<RowBits> first, hn::Vec256<RowBits> second) {
  static constexpr std::array order{0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15};
  return hn::TableLookupLanes(hn::Combine(WideTag(), second, first),
                              hn::SetTableIndices(WideTag(), order.data()));
}

/// The low `Bits` bits of the codes of a board, as one word for each bit and two columns:
///
///     bit     63 ... 60 | 59 ... 30 | 29 ... 0        for 30 rows
///             no matter | column 1  | column 0
template <int Bits>
class PairWords {
 public:
  HWY_INLINE PairWords(Cells board, const auto& coding) : rows_(board.size.rows) {
    const int whole_pairs = board.size.columns / 2;
    const Cell* cells = board.data;
    FRIENDS4_UNROLL(16)
    for (int pair = 0; pair < pairs; ++pair, cells += std::ptrdiff_t{2} * rows_) {
      if (pair == whole_pairs) break;
      add(pair, codes_of(hn::LoadU(WideCellTag(), cells), coding));
    }
    if (board.size.columns % 2 != 0) {
      const WideCells last = codes_of(hn::LoadU(WideCellTag(), cells), coding);
      add(whole_pairs, hn::IfThenElseZero(hn::FirstN(WideCellTag(), rows_), last));
    }
  }

  [[nodiscard]] HWY_INLINE bool has_higher_bits() const {
    return (longer_than(all_codes_, Bits) << (64 - 2 * rows_)) != 0;
  }

  /// The even columns, and the odd ones.
  [[nodiscard]] HWY_INLINE std::array<WideBits, 2> plane(int bit) const {
    const hn::Full512<std::uint64_t> tag;
    const auto lower_halves = [&](int shift) HWY_ATTR {
      const auto left = hn::ShiftRightSame(hn::Load(tag, &words_[bit][0]), shift);
      const auto right = hn::ShiftRightSame(hn::Load(tag, &words_[bit][pairs / 2]), shift);
      return hn::ConcatEven(WideTag(), hn::BitCast(WideTag(), right), hn::BitCast(WideTag(), left));
    };
    return {lower_halves(0), lower_halves(rows_)};
  }

 private:
  static constexpr int pairs = Strip::height / 2;

  HWY_INLINE void add(int pair, WideCells codes) {
    all_codes_ = hn::Or(all_codes_, codes);
    for (int bit = 0; bit < Bits; ++bit) words_[bit][pair] = bits_of(codes, bit);
  }

  alignas(64) std::array<std::array<std::uint64_t, pairs>, Bits> words_;  // Unset past the board.
  WideCells all_codes_ = hn::Zero(WideCellTag());
  int rows_;
};

/// Closes any holes in 16 columns in five steps, with no branch. In each step some places take the
/// bit from further up. Within a byte a table says which do, for drops of 1, 2 and 4 rows:
///
///     start      h g . e . . b a       g and h have 3 holes below them, and e has 2
///     by 1       . h g e . . b a
///     by 2       . . . h g e b a
///
/// Then each upper byte drops by the holes in the byte below, and each upper half likewise.
class Drops {
 public:
  HWY_INLINE explicit Drops(WideBits holes)
      : in_lower_byte_(hn::PopulationCount(
            hn::And(hn::BitCast(HalfTag(), holes), hn::Set(HalfTag(), 0x00FF)))),
        in_lower_half_(hn::PopulationCount(hn::And(holes, hn::Set(WideTag(), 0x0000FFFF)))) {
    const WideCellTag tag;
    for (int step = 0; step < steps; ++step) {
      const WideCells places = look_up(hn::BitCast(tag, holes), hn::LoadU(tag, &landings[step][0]),
                                       hn::LoadU(tag, &landings[step][64]));
      landings_[step] = hn::BitCast(WideTag(), places);
    }
  }

  [[nodiscard]] HWY_INLINE WideBits applied_to(WideBits bits) const {
    bits = hn::IfVecThenElse(landings_[0], hn::ShiftRight<1>(bits), bits);
    bits = hn::IfVecThenElse(landings_[1], hn::ShiftRight<2>(bits), bits);
    bits = hn::IfVecThenElse(landings_[2], hn::ShiftRight<4>(bits), bits);
    const auto halves = dropped(hn::BitCast(HalfTag(), bits), 0xFF00, in_lower_byte_);
    return dropped(hn::BitCast(WideTag(), halves), 0xFFFF0000, in_lower_half_);
  }

 private:
  using HalfTag = hn::Full512<std::uint16_t>;
  static constexpr int steps = 3;

  /// By step, and by the holes in a byte. A hole in its top row has nothing above it to move.
  static constexpr auto landings = [] {
    std::array<std::array<Cell, 128>, steps> table{};
    for (int step = 0; step < steps; ++step) {
      for (unsigned holes = 0; holes < table[step].size(); ++holes) {
        for (int row = 0; row < 8; ++row) {
          const int drop = std::popcount(holes & ((1U << row) - 1));
          const bool moves = (holes >> row & 1) == 0 && (drop >> step & 1) != 0;
          if (moves) table[step][holes] |= static_cast<Cell>(1 << (row - drop % (2 << step)));
        }
      }
    }
    return table;
  }();

  template <class Vector, class Tag = hn::DFromV<Vector>>
  static HWY_INLINE Vector dropped(Vector bits, hn::TFromV<Vector> upper_part, Vector rows) {
    return hn::IfVecThenElse(hn::Shr(hn::Set(Tag(), upper_part), rows), hn::Shr(bits, rows), bits);
  }

  std::array<WideBits, steps> landings_;
  hn::Vec<HalfTag> in_lower_byte_;  // Counts of holes.
  WideBits in_lower_half_;
};
