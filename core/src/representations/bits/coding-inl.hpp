// Codings turn cells into bit planes. Every plane costs time in every round, so a board gets the
// fewest that tell its colours apart.

template <int Planes>
struct Packed {
  std::array<RowBits, Planes> planes;
  Strip strays;  ///< Top bit set where the coding has no code for the cell, as for an empty one.
};

/// A colour's code is its own number: for the first 2, 4, 8 or all of the letters.
template <int Planes>
struct LowBits {
  static constexpr int planes = Planes;

  [[nodiscard]] HWY_INLINE Packed<Planes> pack(const Strip& cells) const {
    Packed<Planes> packed;
    packed.planes[0] = cells.bits<0>();
    if constexpr (Planes > 1) packed.planes[1] = cells.bits<1>();
    if constexpr (Planes > 2) packed.planes[2] = cells.bits<2>();
    if constexpr (Planes > 3) packed.planes[3] = cells.bits<3>();
    if constexpr (Planes > 4) packed.planes[4] = cells.bits<4>();
    packed.strays = from_colour(cells, 1 << Planes);
    return packed;
  }

  [[nodiscard]] HWY_INLINE Strip colours_of(const Strip& codes) const { return codes; }
};

/// Has a code for every colour, so its only strays are empty cells.
using AnyColours = LowBits<5>;

/// A colour's code is its place in a list: for any 2 or 4 letters.
template <int Planes>
struct Palette {
  static constexpr int planes = Planes;
  std::array<Cell, 4> colours;

  [[nodiscard]] HWY_INLINE Packed<Planes> pack(const Strip& cells) const {
    Strip odd = equal(cells, Strip::filled(colours[1]));
    Strip known = equal(cells, Strip::filled(colours[0]));
    Packed<Planes> packed;
    if constexpr (Planes == 2) {
      const Strip last = equal(cells, Strip::filled(colours[3]));
      const Strip high = equal(cells, Strip::filled(colours[2])) | last;
      packed.planes[1] = high.bits();
      odd = odd | last;
      known = known | high;
    }
    packed.planes[0] = odd.bits();
    packed.strays = without(Strip::filled(0xFF), known | odd);
    return packed;
  }

  [[nodiscard]] HWY_INLINE Strip colours_of(const Strip& codes) const {
    Strip cells = Strip::filled(0);
    for (Cell code = 0; code < Cell{1 << Planes}; ++code)
      cells = cells | (equal(codes, Strip::filled(code)) & Strip::filled(colours[code]));
    return cells;
  }
};

/// The reverse of `pack`, where `bits(plane)` gives each plane. Cells outside `blocks` are empty.
template <class Coding, class Bits>
HWY_INLINE Strip unpack_strip(const Coding& coding, Bits bits, RowBits blocks) {
  Strip codes = Strip::filled(0);
  for (int plane = 0; plane < Coding::planes; ++plane)
    codes = codes | (Strip::from_bits(static_cast<RowBits>(bits(plane))) &
                     Strip::filled(static_cast<Cell>(1 << plane)));
  return coding.colours_of(codes) | Strip::from_bits(~blocks);
}

// The functions below guess a coding from the first 32 cells; the `try_` ones return what
// `attempt(coding)` does. A pass over all the cells would cost more than the rare wrong guess,
// which shows as strays while packing.

HWY_INLINE RowBits sampled_cells(Cells board) {
  return lowest_rows(static_cast<int>(std::min<std::size_t>(board.size.area(), Strip::height)));
}

template <class Coding>
HWY_INLINE bool suits_sample(Cells board, const Coding& coding) {
  return (coding.pack(Strip::load(board.data)).strays.bits() & sampled_cells(board)) == 0;
}

/// For boards of A and B, A to D, or A to H.
template <class Attempt>
HWY_INLINE bool try_low_bits(Cells board, Attempt& attempt) {
  if (!suits_sample(board, LowBits<3>())) return false;
  return (suits_sample(board, LowBits<1>()) && attempt(LowBits<1>())) ||
         (suits_sample(board, LowBits<2>()) && attempt(LowBits<2>())) || attempt(LowBits<3>());
}

/// For boards of any two to four letters.
template <class Attempt>
HWY_INLINE bool try_palette(Cells board, Attempt& attempt) {
  const Cell* const cells = board.data;
  const Strip sample = Strip::load(cells);
  RowBits unlisted = sampled_cells(board);
  if ((sample.bits() & unlisted) != 0) return false;

  constexpr Cell unused = colour_count;
  std::array<Cell, 4> colours{unused, unused, unused, unused};
  std::size_t count = 0;
  for (; unlisted != 0 && count < colours.size(); ++count) {
    colours[count] = cells[std::countr_zero(unlisted)];
    unlisted &= ~equal(sample, Strip::filled(colours[count])).bits();
  }
  if (unlisted != 0) return false;
  return count <= 2 ? attempt(Palette<1>{colours}) : attempt(Palette<2>{colours});
}
