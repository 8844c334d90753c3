// `solution` on strings of 16 to 31 letters, where a row is one vector and no Board is built.
// A row is loaded as its first 16 letters and its last 16, which never reads past it:
//
//     byte      0  1 ... 14 15 | 16 17 18 ... 31
//     column    0  1 ... 14 15 | 14 15 16 ... 29      for 30 columns

class Rows {
 public:
  /// Returns false unless every row has `size.columns` letters. `Look` also finds the squares.
  template <bool Look>
  HWY_INLINE bool load(const std::string* rows, Size size) {
    const std::size_t columns = size.columns;
    Strip highest = Strip::filled(0);
    Strip squares = highest;
    Strip level_above = highest;
    Strip above = highest;
    // The top row comes first, since strings tend to lie in that order, which helps the prefetcher.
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
    const ColumnBits bytes =
        squares.bits() & 0x7FFF7FFF;  // Bytes 15 and 31 have no right neighbour.
    marked_ = (bytes & 0xFFFF) | (bytes >> 16 << (columns - 16));
    return has_colours_below(colour_count);
  }

  static HWY_INLINE Strip load_row(const std::string& text, std::size_t columns) {
    const Cell* const letters = bytes_of(text.data());
    const auto bytes = load_blocks(Strip::Tag(), letters, letters + columns - 16);
    return {hn::Sub(bytes, hn::Set(Strip::Tag(), 'A'))};
  }

  /// The colours of the top row, or with 512 bits of the top two. Both must have the full width.
  static HWY_INLINE ColourSet sampled_colours(const std::string* rows, std::size_t columns) {
#if FRIENDS4_WIDE
    const Line first = hn::Combine(LineTag(), load_row(rows[1], columns).parts[0],
                                   load_row(rows[0], columns).parts[0]);
#else
    const Strip first = load_row(rows[0], columns);
#endif
    return colours_in<sizeof first>(&first);
  }

  [[nodiscard]] HWY_INLINE bool has_colours_below(int limit) const {
    return from_colour(highest_, limit).bits() == 0;
  }
  /// The left column of each pair that has a square, or 0 without `Look`.
  [[nodiscard]] ColumnBits marked() const { return marked_; }

  /// Transposes the rows into planes, plays them, and returns the blocks removed. Returns
  /// `declined` if a `Palette` lacks a letter. For `LowBits`, the caller has checked that.
  template <class Coding>
  HWY_NOINLINE int play(Size size, Coding coding) {
    for (int row = size.rows; row < Strip::height; ++row) rows_[row] = rows_[0];
    Groups groups;
    Line all = hn::Zero(LineTag());
    FRIENDS4_UNROLL(32)
    for (int line = 0; line < lines; ++line) {
      all = hn::Or(all, groups[line / 8][line % 8] = codes_of(line, coding));
      if (line % 8 == 7) gather_bits<Coding::planes>(groups[line / 8]);
    }
    const Line spare_bits = hn::Set(LineTag(), static_cast<Cell>(0xFF << Coding::planes));
    if (std::is_same_v<Coding, Palette<Coding::planes>> &&
        !hn::AllTrue(LineTag(), hn::Eq(hn::And(all, spare_bits), hn::Zero(LineTag()))))
      return declined;
    const Line overlap = hn::Set(LineTag(), static_cast<Cell>(32 - size.columns));
    const Line skip = hn::ConcatUpperLower(LineTag(), overlap, hn::Zero(LineTag()));
    Lanes<Coding::planes, Strip::height> game(size);
    FRIENDS4_UNROLL(5)
    for (int plane = 0; plane < Coding::planes; ++plane)
      game.set_plane(plane, dealt(groups, plane, skip));
    return game.play(all_rounds).removed;
  }

 private:
  // A line is one row, or with 512 bits two that are 16 apart. In a group of eight lines,
  // `gather_bits` makes a byte of each column and plane. `dealt` brings a column's four bytes
  // together, in the order of `Lanes`. The columns of the right half `skip` the overlap.
  static constexpr int lines = FRIENDS4_WIDE ? 16 : 32;
  using Groups = std::array<std::array<Line, 8>, lines / 8>;
  using Plane = Lanes<1, Strip::height>::Plane;

#if FRIENDS4_WIDE
  HWY_INLINE Line codes_of(int line, const auto& coding) const {
    return coding.codes_of(
        hn::Combine(LineTag(), rows_[line + lines].parts[0], rows_[line].parts[0]));
  }

  static HWY_INLINE Plane dealt(const Groups& groups, int plane, Line skip) {
    const Line order = line_of([](int at) { return at / 4 * 2 + at % 2 * 64 + at / 2 % 2 * 32; });
    const Line even = hn::Add(order, skip);
    return {look_up(even, groups[0][plane], groups[1][plane]),
            look_up(hn::Add(even, hn::Set(LineTag(), 1)), groups[0][plane], groups[1][plane])};
  }
#else
  HWY_INLINE Line codes_of(int line, const auto& coding) const {
    return coding.codes_of(rows_[line]).parts[0];
  }

  static HWY_INLINE Plane dealt(const Groups& groups, int plane, Line skip) {
    const Line order = hn::Add(line_of([](int at) { return at % 4 * 4 + at / 4 % 4; }), skip);
    const hn::Repartition<std::uint16_t, LineTag> pairs;
    const hn::Repartition<RowBits, LineTag> words;
    const auto part = [&](int group)
                          HWY_ATTR { return hn::TableLookupBytes(groups[group][plane], order); };
    const std::array low{hn::ZipLower(pairs, part(0), part(1)),
                         hn::ZipUpper(pairs, part(0), part(1))};
    const std::array high{hn::ZipLower(pairs, part(2), part(3)),
                          hn::ZipUpper(pairs, part(2), part(3))};
    return {hn::ZipLower(words, low[0], high[0]), hn::ZipUpper(words, low[0], high[0]),
            hn::ZipLower(words, low[1], high[1]), hn::ZipUpper(words, low[1], high[1])};
  }
#endif

  std::array<Strip, Strip::height> rows_;  // From the floor up.
  Strip highest_;
  ColumnBits marked_;
};
