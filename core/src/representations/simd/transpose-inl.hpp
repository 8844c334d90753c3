/// Loads a 32-byte vector from two blocks of 16 bytes. A narrower vector comes from `low` alone.
template <class Tag>
HWY_INLINE hn::Vec<Tag> load_halves(Tag tag, const Cell* low, [[maybe_unused]] const Cell* high) {
#if FRIENDS4_HAS_AVX2
  if constexpr (const hn::Half<Tag> half; hn::MaxLanes(Tag()) == 32)
    return hn::Combine(tag, hn::LoadU(half, high), hn::LoadU(half, low));
#endif
  return hn::LoadU(tag, low);
}

template <class Tag>
HWY_INLINE void store_halves(Tag tag, hn::Vec<Tag> vector, Cell* low, [[maybe_unused]] Cell* high) {
#if FRIENDS4_HAS_AVX2
  if constexpr (const hn::Half<Tag> half; hn::MaxLanes(Tag()) == 32) {
    hn::StoreU(hn::UpperHalf(half, vector), half, high);
    return hn::StoreU(hn::LowerHalf(half, vector), half, low);
  }
#endif
  hn::StoreU(vector, tag, low);
}

/// Transposes a square of bytes. Each pass interleaves the first half of the lines with the second:
///
///     a b c d      a i b j      a e i m
///     e f g h  ->  c k d l  ->  b f j n
///     i j k l      e m f n      c g k o
///     m n o p      g o h p      d h l p
template <class Tag, std::size_t Side>
HWY_INLINE void transpose_tile([[maybe_unused]] Tag tag,
                               [[maybe_unused]] std::array<hn::Vec<Tag>, Side>& lines) {
#if HWY_TARGET != HWY_SCALAR
  if constexpr (Side > 1) {
    FRIENDS4_UNROLL(4)
    for (std::size_t done = 1; done < Side; done *= 2) {
      const auto before = lines;
      FRIENDS4_UNROLL(8)
      for (std::size_t i = 0; i < Side / 2; ++i) {
        lines[2 * i] = hn::InterleaveLower(tag, before[i], before[i + Side / 2]);
        lines[2 * i + 1] = hn::InterleaveUpper(tag, before[i], before[i + Side / 2]);
      }
    }
  }
#endif
}

/// Sets `out(j)[i] = in(i)[j]` for the rows i and columns j of `size`, and converts letters to
/// cells, or with `ToLetters` back. It works in tiles of `Side` by `Side`. The last tiles overlap
/// their neighbours, to stay within bounds. From letters, it returns whether all were A to Z.
template <bool ToLetters, int Side = HWY_TARGET == HWY_SCALAR ? 1 : 16, class In, class Out>
HWY_INLINE bool transpose(Size size, In in, Out out) {
  if constexpr (Side > 1) {
    constexpr int smaller = Side == 16 ? 8 : 1;
    if (std::min(size.rows, size.columns) < Side)
      return transpose<ToLetters, smaller>(size, in, out);
  }
  const hn::CappedTag<Cell, Side == 16 ? 32 : Side> tag;  // Two tiles at once, if there is room.
  const auto first_letter = hn::Set(tag, 'A');
  const auto dot = hn::Set(tag, static_cast<Cell>('.' - 'A'));  // Caps an empty cell at '.'.
  auto highest = hn::Zero(tag);
  for (int row = 0; row < size.rows; row += static_cast<int>(hn::Lanes(tag))) {
    const int tile_row = std::min(row, size.rows - Side);
    const int next_tile_row = std::min(row + Side, size.rows - Side);
    for (int column = 0; column < size.columns; column += Side) {
      const int left = std::min(column, size.columns - Side);
      std::array<hn::Vec<decltype(tag)>, Side> lines;
      FRIENDS4_UNROLL(16)
      for (int i = 0; i < Side; ++i) {
        const auto bytes = load_halves(tag, in(tile_row + i) + left, in(next_tile_row + i) + left);
        lines[i] =
            ToLetters ? hn::Add(hn::Min(bytes, dot), first_letter) : hn::Sub(bytes, first_letter);
        highest = hn::Max(highest, lines[i]);
      }
      transpose_tile(tag, lines);
      FRIENDS4_UNROLL(16)
      for (int j = 0; j < Side; ++j)
        store_halves(tag, lines[j], out(left + j) + tile_row, out(left + j) + next_tile_row);
    }
  }
  return hn::AllTrue(tag, hn::Eq(hn::Min(highest, hn::Set(tag, colour_count - 1)), highest));
}

inline const Cell* bytes_of(const char* text) { return reinterpret_cast<const Cell*>(text); }

/// Converts rows of letters, top row first, to a Board's cells. Returns whether all were A to Z.
HWY_NOINLINE inline bool from_rows(const std::string* rows, Size size, Cell* cells) {
  const std::string* const bottom_row = rows + size.rows - 1;
  return transpose</*ToLetters=*/false>(
      size, [=](std::ptrdiff_t row) { return bytes_of(bottom_row[-row].data()); },
      [=](std::ptrdiff_t column) { return cells + column * size.rows; });
}

/// Converts letters, with a row every `stride` bytes, to cells. Returns whether all were A to Z.
inline bool from_text(const char* text, std::size_t stride, Size size, Cell* cells) {
  const Cell* const bottom_row = bytes_of(text) + (size.rows - 1) * stride;
  return transpose</*ToLetters=*/false>(
      size, [=](std::size_t row) { return bottom_row - row * stride; },
      [=](std::ptrdiff_t column) { return cells + column * size.rows; });
}

/// Writes the cells as rows of letters, top row first, with a row every `stride` bytes.
inline void to_text(Cells cells, char* text, std::size_t stride) {
  Cell* const bottom_row = reinterpret_cast<Cell*>(text) + (cells.size.rows - 1) * stride;
  transpose</*ToLetters=*/true>(
      {cells.size.columns, cells.size.rows},
      [=](std::ptrdiff_t column) { return cells.data + column * cells.size.rows; },
      [=](std::size_t row) { return bottom_row - row * stride; });
}
