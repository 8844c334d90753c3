// What `Lanes` does differently where a vector has 512 bits, and so holds 16 columns of a plane.

using WideTag = hn::Full512<RowBits>;
using WideBits = hn::Vec<WideTag>;

/// Looks up each byte's low 7 bits in a table of 128 bytes. Highway 1.0 has no such operation.
HWY_INLINE WideBits look_up(ByteVector indices, ByteVector first_64, ByteVector last_64) {
  return {_mm512_permutex2var_epi8(first_64.raw, indices.raw, last_64.raw)};
}

/// Splits 16 words into a vector of their even columns and one of their odd columns. Each word has
/// an even column in its lowest `rows` bits, and the odd one right above it.
HWY_INLINE std::array<WideBits, 2> split_even_odd(WordVector left, WordVector right, int rows) {
  const auto lower_halves = [](WordVector first, WordVector last) HWY_ATTR {
    return hn::ConcatEven(WideTag(), hn::BitCast(WideTag(), last), hn::BitCast(WideTag(), first));
  };
  const WordVector height = hn::Set(WordTag(), rows);
  return {lower_halves(left, right), lower_halves(hn::Shr(left, height), hn::Shr(right, height))};
}

/// Closes any holes in 16 columns, using five shifts and no branch. The first three compact each
/// byte, by drops of 1, 2 and 4 rows. A table says which bits move in each:
///
///     start      h g . e . . b a       g and h have 3 holes below them, and e has 2
///     by 1       . h g e . . b a
///     by 2       . . . h g e b a
///
/// Then each upper byte drops by the holes in the byte below, and each upper half likewise.
class Drops {
 public:
  HWY_INLINE explicit Drops(WideBits holes)
      : holes_in_low_8_(
            hn::PopulationCount(hn::And(hn::BitCast(Tag16(), holes), hn::Set(Tag16(), 0x00FF)))),
        holes_in_low_16_(hn::PopulationCount(hn::And(holes, hn::Set(WideTag(), 0x0000FFFF)))) {
    const ByteTag tag;
    for (int step = 0; step < steps; ++step) {
      landings_[step] = look_up(hn::BitCast(tag, holes), hn::LoadU(tag, &landings[step][0]),
                                hn::LoadU(tag, &landings[step][64]));
    }
  }

  [[nodiscard]] HWY_INLINE WideBits close_holes_in(WideBits bits) const {
    bits = hn::IfVecThenElse(landings_[0], hn::ShiftRight<1>(bits), bits);
    bits = hn::IfVecThenElse(landings_[1], hn::ShiftRight<2>(bits), bits);
    bits = hn::IfVecThenElse(landings_[2], hn::ShiftRight<4>(bits), bits);
    const auto halves = drop_upper_half(hn::BitCast(Tag16(), bits), 0xFF00, holes_in_low_8_);
    return drop_upper_half(hn::BitCast(WideTag(), halves), 0xFFFF0000, holes_in_low_16_);
  }

 private:
  using Tag16 = hn::Full512<std::uint16_t>;
  static constexpr int steps = 3;

  /// `landings[step][holes]` is a mask of where bits land in a byte with those holes. A bit must
  /// drop by the number of holes below it, and each step does one binary digit of that drop. The
  /// index needs only seven bits, since a hole in the top row has nothing above it to move.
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

  /// Moves the bits at `upper` down by `rows`, over the holes at the top of the lower half.
  template <class Vector, class Tag = hn::DFromV<Vector>>
  static HWY_INLINE Vector drop_upper_half(Vector bits, hn::TFromV<Vector> upper, Vector rows) {
    return hn::IfVecThenElse(hn::Shr(hn::Set(Tag(), upper), rows), hn::Shr(bits, rows), bits);
  }

  std::array<WideBits, steps> landings_;
  hn::Vec<Tag16> holes_in_low_8_;
  WideBits holes_in_low_16_;
};
