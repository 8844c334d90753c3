// What `Lanes` does differently where a vector has 512 bits, and so holds 16 columns of a plane.

using WideTag = hn::Full512<RowBits>;
using WideBits = hn::Vec<WideTag>;

/// The low 7 bits of each index choose among 128 bytes. Highway 1.0 has no such operation.
HWY_INLINE WideBits look_up(Line indices, Line first_64, Line last_64) {
  return {_mm512_permutex2var_epi8(first_64.raw, indices.raw, last_64.raw)};
}

/// Returns the even columns and the odd ones, from words that each hold two columns of `rows` bits.
HWY_INLINE std::array<WideBits, 2> dealt(WordVector left, WordVector right, int rows) {
  const auto lower_halves = [](WordVector first, WordVector last) HWY_ATTR {
    return hn::ConcatEven(WideTag(), hn::BitCast(WideTag(), last), hn::BitCast(WideTag(), first));
  };
  const WordVector height = hn::Set(WordTag(), rows);
  return {lower_halves(left, right), lower_halves(hn::Shr(left, height), hn::Shr(right, height))};
}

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
    const LineTag tag;
    for (int step = 0; step < steps; ++step) {
      landings_[step] = look_up(hn::BitCast(tag, holes), hn::LoadU(tag, &landings[step][0]),
                                hn::LoadU(tag, &landings[step][64]));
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

  /// `landings[step][holes]` has the bits of a byte that take a bit from above in that step. The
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

  template <class Vector, class Tag = hn::DFromV<Vector>>
  static HWY_INLINE Vector dropped(Vector bits, hn::TFromV<Vector> upper_part, Vector rows) {
    return hn::IfVecThenElse(hn::Shr(hn::Set(Tag(), upper_part), rows), hn::Shr(bits, rows), bits);
  }

  std::array<WideBits, steps> landings_;
  hn::Vec<HalfTag> in_lower_byte_;  // Counts of holes.
  WideBits in_lower_half_;
};
