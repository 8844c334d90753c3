// `solution` on strings of 16 to 31 letters, where a row is one vector and no Board is built.
// A row is loaded as its first 16 letters and its last 16, which never reads past it:
//
//     byte      0  1 ... 14 15 | 16 17 18 ... 31
//     column    0  1 ... 14 15 | 14 15 16 ... 29      for 30 columns

class Rows {
 public:
  /// False unless every row has `size.columns` letters. `Look` also finds the squares, on bytes.
  template <bool Look>
  HWY_INLINE bool load(const std::string* rows, Size size) {
    const std::size_t columns = size.columns;
    Strip highest = Strip::filled(0);
    Strip squares = highest;
    Strip level_above = highest;
    Strip above = highest;
    // From the top, since strings tend to lie in that order, and the CPU then fetches them ahead.
    FRIENDS4_UNROLL(4)
    for (Strip* row = rows_.data() + size.rows; row != rows_.data(); ++rows) {
      if (rows->size() != columns) return false;
      const Strip cells = *--row = load_row(*rows, columns);
      highest = {hn::Max(highest.parts[0], cells.parts[0])};
      if constexpr (Look) {
        const Strip level = equal(cells, {hn::ShiftRightBytes<1>(Strip::Tag(), cells.parts[0])});
        squares = squares | (level & level_above & equal(cells, above));
        level_above = level;
        above = cells;
      }
    }
    highest_ = highest;
    const ColumnBits bytes = squares.bits() & 0x7FFF7FFF;  // A half's last has no right neighbour.
    marked_ = (bytes & 0xFFFF) | (bytes >> 16 << (columns - 16));
    return has_colours_below(colour_count);
  }

  static HWY_INLINE Strip load_row(const std::string& text, std::size_t columns) {
    const Cell* const letters = bytes_of(text.data());
    const auto bytes = load_blocks(Strip::Tag(), letters, letters + columns - 16);
    return {hn::Sub(bytes, hn::Set(Strip::Tag(), 'A'))};
  }

  [[nodiscard]] HWY_INLINE bool has_colours_below(int limit) const {
    return from_colour(highest_, limit).bits() == 0;
  }
  /// The left column of each pair that has a square.
  [[nodiscard]] ColumnBits marked() const { return marked_; }

  /// `declined` unless the board has only the two to four letters of its floor.
  HWY_NOINLINE int play_by_palette(Size size) const {
    int removed = declined;
    const auto attempt = [&]<int Planes>(const Palette<Planes>& palette) HWY_ATTR {
      Rows coded;
      Strip known = Strip::filled(0xFF);
      for (int row = 0; row < size.rows; ++row) {
        Strip codes = Strip::filled(0);
        for (Cell code = 0; code < Cell{1 << Planes};
             ++code)  // The top bit says that there is a code.
          codes = codes | (equal(rows_[row], Strip::filled(palette.colours[code])) &
                           Strip::filled(0x80 | code));
        known = known & codes;
        coded.rows_[row] = codes & Strip::filled(0x7F);
      }
      if (~known.bits() == 0) removed = coded.play<Planes>(size);
      return true;
    };
    try_palette({reinterpret_cast<const Cell*>(rows_.data()), {1, Strip::height}}, attempt);
    return removed;
  }

  template <int Planes>
  HWY_NOINLINE int play(Size size) {
    for (int row = size.rows; row < Strip::height; ++row) rows_[row] = Strip::filled(0);
    std::array<std::array<Strip::Part, 8>, 4> groups;
    FRIENDS4_UNROLL(4)
    for (int group = 0; group < 4; ++group) {
      FRIENDS4_UNROLL(8)
      for (int row = 0; row < 8; ++row) groups[group][row] = rows_[8 * group + row].parts[0];
      gather_bits<Planes>(groups[group]);
    }

    // The order in which Lanes deals the columns, with the overlap of the halves taken out.
    const Strip::Tag bytes;
    static constexpr std::array<Cell, 16> dealt{0, 4, 8,  12, 1, 5, 9,  13,
                                                2, 6, 10, 14, 3, 7, 11, 15};
    const auto overlap = hn::Set(bytes, static_cast<Cell>(32 - size.columns));
    const auto order = hn::Add(hn::LoadDup128(bytes, dealt.data()),
                               hn::ConcatUpperLower(bytes, overlap, hn::Zero(bytes)));
    const hn::Repartition<std::uint16_t, Strip::Tag> pairs;
    const hn::Repartition<RowBits, Strip::Tag> words;
    Lanes<Planes, Strip::height> game(size);
    FRIENDS4_UNROLL(5)
    for (int plane = 0; plane < Planes; ++plane) {
      // A column's four bytes, one from each group, come together as its lane.
      const auto part = [&](int group)
                            HWY_ATTR { return hn::TableLookupBytes(groups[group][plane], order); };
      const auto low =
          std::array{hn::ZipLower(pairs, part(0), part(1)), hn::ZipUpper(pairs, part(0), part(1))};
      const auto high =
          std::array{hn::ZipLower(pairs, part(2), part(3)), hn::ZipUpper(pairs, part(2), part(3))};
      const std::array quarters{
          hn::ZipLower(words, low[0], high[0]), hn::ZipUpper(words, low[0], high[0]),
          hn::ZipLower(words, low[1], high[1]), hn::ZipUpper(words, low[1], high[1])};
#if FRIENDS4_WIDE
      game.set_plane(plane, {riffled(quarters[0], quarters[2]), riffled(quarters[1], quarters[3])});
#else
      game.set_plane(plane, quarters);
#endif
    }
    return game.play(all_rounds).removed;
  }

 private:
  /// Transposes the bits in each byte of eight rows, so that `rows[k]` gets bit k of all eight.
  /// Each step trades the upper `Step` bits of one row for the lower ones of another:
  ///
  ///     a7 a6 a5 a4 a3 a2 a1 a0   ->   e3 e2 e1 e0 a3 a2 a1 a0      rows 0 and 4, Step 4
  ///     e7 e6 e5 e4 e3 e2 e1 e0        e7 e6 e5 e4 a7 a6 a5 a4
  template <int Planes, int Step = 4>
  static HWY_INLINE void gather_bits(std::array<Strip::Part, 8>& rows) {
    const hn::Repartition<std::uint16_t, Strip::Tag> pairs;  // x86 cannot shift bytes.
    const auto lower_bits = hn::Set(pairs, 0xFFFF / ((1 << Step) + 1));
    FRIENDS4_UNROLL(8)
    for (int row = 0; row < 8; ++row) {
      if ((row & Step) != 0) continue;
      const auto first = hn::BitCast(pairs, rows[row]);
      const auto second = hn::BitCast(pairs, rows[row + Step]);
      // With few colours the upper bits are clear, so there is nothing to give in return.
      const auto traded = Planes <= Step
                              ? second
                              : hn::And(hn::Xor(hn::ShiftRight<Step>(first), second), lower_bits);
      rows[row] = hn::BitCast(Strip::Tag(), hn::Xor(first, hn::ShiftLeft<Step>(traded)));
      rows[row + Step] = hn::BitCast(Strip::Tag(), hn::Xor(second, traded));
    }
    if constexpr (Step > 1) gather_bits<Planes, Step / 2>(rows);
  }

  std::array<Strip, Strip::height> rows_;  // From the floor up.
  Strip highest_;
  ColumnBits marked_;
};
