// `solution` on strings of 16 to 31 letters, where a row is one vector and no Board is built.
// A row is loaded as its first 16 letters and its last 16, which never reads past it:
//
//     byte      0  1 ... 14 15 | 16 17 18 ... 31
//     column    0  1 ... 14 15 | 14 15 16 ... 29      for 30 columns

class Rows {
 public:
  /// Loads the strings as cells. Returns false unless each has `size.columns` letters from A to Z.
  /// With `FindSquares`, the same pass also finds the columns for `marked_pairs()`.
  template <bool FindSquares>
  HWY_INLINE bool load(const std::string* rows, Size size) {
    const std::size_t columns = size.columns;
    Strip highest = Strip::filled(0);
    Strip squares = highest;
    Strip eq_right_above = highest;  // Which cells of the row above equal their right neighbour.
    Strip above = highest;
    // The top row comes first, since strings tend to lie in that order, which helps the prefetcher.
    FRIENDS4_UNROLL(4)
    for (Strip* row = rows_.data() + size.rows; row != rows_.data(); ++rows) {
      if (rows->size() != columns) return false;
      const Strip cells = *--row = load_both_ends(*rows, columns);
      highest = {hn::Max(highest.vecs[0], cells.vecs[0])};
      if constexpr (FindSquares) {
        const Strip eq_right = equal(cells, {hn::ShiftRightBytes<1>(Strip::Tag(), cells.vecs[0])});
        squares = squares | (eq_right & eq_right_above & equal(cells, above));
        eq_right_above = eq_right;
        above = cells;
      }
    }
    highest_ = highest;
    // Bytes 15 and 31 have no right neighbour. The upper 16 bytes are the last 16 columns.
    const ColumnBits corners = squares.bits() & 0x7FFF7FFF;
    marked_pairs_ = (corners & 0xFFFF) | (corners >> 16 << (columns - 16));
    return all_colours_below(colour_count);
  }

  static HWY_INLINE Strip load_both_ends(const std::string& text, std::size_t columns) {
    const Cell* const letters = bytes_of(text.data());
    const auto bytes = load_halves(Strip::Tag(), letters, letters + columns - 16);
    return {hn::Sub(bytes, hn::Set(Strip::Tag(), 'A'))};
  }

  /// Returns the colours of the top row, or two with 512 bits. The caller must check their length.
  static HWY_INLINE ColourSet sampled_colours(const std::string* rows, std::size_t columns) {
#if FRIENDS4_WIDE
    const ByteVector sample = hn::Combine(ByteTag(), load_both_ends(rows[1], columns).vecs[0],
                                          load_both_ends(rows[0], columns).vecs[0]);
#else
    const Strip sample = load_both_ends(rows[0], columns);
#endif
    return colours_in<sizeof sample>(&sample);
  }

  [[nodiscard]] HWY_INLINE bool all_colours_below(int limit) const {
    return at_least(highest_, limit).bits() == 0;
  }
  /// Bit c is set if columns c and c + 1 hold a square. It is 0 if `load` did not look for them.
  [[nodiscard]] ColumnBits marked_pairs() const { return marked_pairs_; }

  /// Transposes the rows into planes, plays them, and returns the blocks removed. Returns
  /// `declined` if a `Palette` lacks a letter. For `LowBits`, the caller has checked that.
  template <class Coding>
  HWY_NOINLINE int play(Size size, Coding coding) {
    for (int row = size.rows; row < Strip::height; ++row) rows_[row] = rows_[0];  // Adds no colour.
    Groups groups;
    ByteVector or_of_codes = hn::Zero(ByteTag());
    FRIENDS4_UNROLL(32)
    for (int i = 0; i < vector_count; ++i) {
      groups[i / 8][i % 8] = codes_of(i, coding);
      or_of_codes = hn::Or(or_of_codes, groups[i / 8][i % 8]);
      if (i % 8 == 7) gather_bits<Coding::planes>(groups[i / 8]);
    }
    const ByteVector spare_bits = hn::Set(ByteTag(), static_cast<Cell>(0xFF << Coding::planes));
    if (std::is_same_v<Coding, Palette<Coding::planes>> &&  // A spare bit means a missing letter.
        !hn::AllTrue(ByteTag(), hn::Eq(hn::And(or_of_codes, spare_bits), hn::Zero(ByteTag()))))
      return declined;
    const ByteVector overlap = hn::Set(ByteTag(), static_cast<Cell>(32 - size.columns));
    const ByteVector skip = hn::ConcatUpperLower(ByteTag(), overlap, hn::Zero(ByteTag()));
    Lanes<Coding::planes, Strip::height> game(size);
    FRIENDS4_UNROLL(5)
    for (int plane = 0; plane < Coding::planes; ++plane)
      game.set_plane(plane, assemble_plane(groups, plane, skip));
    return game.play(all_rounds).removed;
  }

 private:
  // A vector holds one row, or with 512 bits two that are 16 apart. After `gather_bits`,
  // `groups[g][plane]` has a byte for each column, with that plane's bits of eight rows.
  static constexpr int vector_count = FRIENDS4_WIDE ? 16 : 32;
  using Groups = std::array<std::array<ByteVector, 8>, vector_count / 8>;
  using Plane = Lanes<1, Strip::height>::Plane;

#if FRIENDS4_WIDE
  HWY_INLINE ByteVector codes_of(int i, const auto& coding) const {
    return coding.codes_of(
        hn::Combine(ByteTag(), rows_[i + vector_count].vecs[0], rows_[i].vecs[0]));
  }

  /// Joins each column's four bytes, from both halves of both groups, into a 32-bit lane: the even
  /// columns, then the odd. From column 16 on, `skip` steps over the letters loaded twice.
  static HWY_INLINE Plane assemble_plane(const Groups& groups, int plane, ByteVector skip) {
    const ByteVector order =
        make_bytes([](int at) { return at / 4 * 2 + at % 2 * 64 + at / 2 % 2 * 32; });
    const ByteVector even = hn::Add(order, skip);
    return {look_up(even, groups[0][plane], groups[1][plane]),
            look_up(hn::Add(even, hn::Set(ByteTag(), 1)), groups[0][plane], groups[1][plane])};
  }
#else
  HWY_INLINE ByteVector codes_of(int i, const auto& coding) const {
    return coding.codes_of(rows_[i]).vecs[0];
  }

  /// Joins each column's byte from all four groups into a 32-bit lane, in the order 0 4 8 12, 1 5 9
  /// 13... of `Lanes`. From column 16 on, `skip` steps over the letters loaded twice.
  static HWY_INLINE Plane assemble_plane(const Groups& groups, int plane, ByteVector skip) {
    const ByteVector order =
        hn::Add(make_bytes([](int at) { return at % 4 * 4 + at / 4 % 4; }), skip);
    const hn::Repartition<std::uint16_t, ByteTag> tag16;
    const hn::Repartition<RowBits, ByteTag> tag32;
    const auto sorted = [&](int group)
                            HWY_ATTR { return hn::TableLookupBytes(groups[group][plane], order); };
    const std::array low{hn::ZipLower(tag16, sorted(0), sorted(1)),
                         hn::ZipUpper(tag16, sorted(0), sorted(1))};
    const std::array high{hn::ZipLower(tag16, sorted(2), sorted(3)),
                          hn::ZipUpper(tag16, sorted(2), sorted(3))};
    return {hn::ZipLower(tag32, low[0], high[0]), hn::ZipUpper(tag32, low[0], high[0]),
            hn::ZipLower(tag32, low[1], high[1]), hn::ZipUpper(tag32, low[1], high[1])};
  }
#endif

  std::array<Strip, Strip::height> rows_;  // From the floor up.
  Strip highest_;
  ColumnBits marked_pairs_;
};
