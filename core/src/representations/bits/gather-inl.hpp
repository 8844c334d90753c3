/// Turns eight vectors of codes into a vector for each plane, by an 8x8 bit transpose at each byte:
/// bit k of `vectors[i]` becomes bit i of `vectors[k]`. Codes must have at most `Bits` bits. Each
/// step swaps one vector's upper `Step` bits with another's lower ones:
///
///     a7 a6 a5 a4 a3 a2 a1 a0   ->   e3 e2 e1 e0 a3 a2 a1 a0      vectors 0 and 4, Step 4
///     e7 e6 e5 e4 e3 e2 e1 e0        e7 e6 e5 e4 a7 a6 a5 a4
template <int Bits, int Step = 4, class Vector>
HWY_INLINE void gather_bits(std::array<Vector, 8>& vectors) {
  const hn::DFromV<Vector> tag8;
  const hn::Repartition<std::uint16_t, decltype(tag8)> tag16;          // x86 cannot shift bytes.
  const auto lower_bits = hn::Set(tag16, 0xFFFF / ((1 << Step) + 1));  // 0F0F, 3333 or 5555.
  FRIENDS4_UNROLL(8)
  for (int i = 0; i < 8; ++i) {
    if ((i & Step) != 0) continue;
    const auto first = hn::BitCast(tag16, vectors[i]);
    const auto second = hn::BitCast(tag16, vectors[i + Step]);
    // An XOR swap. With Bits <= Step the upper bits are all 0, so it is only a move.
    const auto swap_mask =
        Bits <= Step ? second : hn::And(hn::Xor(hn::ShiftRight<Step>(first), second), lower_bits);
    vectors[i] = hn::BitCast(tag8, hn::Xor(first, hn::ShiftLeft<Step>(swap_mask)));
    vectors[i + Step] = hn::BitCast(tag8, hn::Xor(second, swap_mask));
  }
  if constexpr (Step > 1) gather_bits<Bits, Step / 2>(vectors);
}

/// The widest vector of bytes in use. Skylake gets 256 bits, since 512 would slow all code there.
using ByteTag = hn::CappedTag<Cell, FRIENDS4_WIDE ? 64 : 32>;
using ByteVector = hn::Vec<ByteTag>;

/// A vector, built at compile time, whose byte i is `byte_at(i)`.
HWY_INLINE ByteVector make_bytes(auto byte_at) {
  return hn::LoadU(ByteTag(), make_table<Cell, 64>(byte_at));
}

#if FRIENDS4_WIDE
/// Transposes 64 bytes into 8 words: bit i of word k is bit k of byte i.
HWY_INLINE WordVector transpose_to_words(ByteVector bytes) {
  // vgf2p8affineqb transposes the bits of each eight bytes. It reads them backwards, so they are
  // reversed first. It is in assembly because Highway 1.0 does not enable it for the compiler.
  bytes = hn::TableLookupBytes(bytes, make_bytes([](int at) { return at % 16 ^ 7; }));
  const ByteVector each_bit = make_bytes([](int at) { return 1 << at % 8; });
  asm("vgf2p8affineqb $0, %0, %1, %0" : "+v"(bytes.raw) : "v"(each_bit.raw));
  const ByteVector byte_transpose = make_bytes([](int at) { return at % 8 * 8 + at / 8; });
  return {_mm512_permutexvar_epi8(byte_transpose.raw, bytes.raw)};
}

/// Eight runs of 64 cells as bit planes. Word i of each plane is for run i.
template <int Planes>
struct PackedWords {
  std::array<WordVector, Planes> planes;
  WordVector empty = hn::Zero(WordTag());  ///< Only `AnyColours` takes empty cells.
  Word uncoded = 0;                        ///< Bit i is set if cell i of any run has no code.

  /// Packs run i from cell `first + i * stride` on. Bits past the board's end are garbage.
  HWY_INLINE PackedWords(Cells board, std::size_t first, std::size_t stride, const auto& coding) {
    const std::size_t end = board.size.area();
    ByteVector ored = hn::Zero(ByteTag());  // The OR of all codes, which shows if any is too high.
    std::array runs{ored, ored, ored, ored, ored, ored, ored, ored};
    FRIENDS4_UNROLL(8)
    for (int index = 0; index < 8; ++index, first += stride) {
      if (HWY_UNLIKELY(first >= end)) break;  // Jumps between the loads would delay the fetches.
      ByteVector run = coding.codes_of(hn::LoadU(ByteTag(), board.data + first));
      if (HWY_UNLIKELY(first + stride > end))
        run = hn::IfThenElseZero(hn::FirstN(ByteTag(), end - first), run);
      runs[index] = run;
      ored = hn::Or(ored, run);
    }
    gather_bits<Planes == AnyColours::planes ? 8 : Planes>(runs);
    FRIENDS4_UNROLL(5)
    for (int plane = 0; plane < Planes; ++plane) planes[plane] = transpose_to_words(runs[plane]);
    if constexpr (Planes == AnyColours::planes) {
      empty = transpose_to_words(runs[Planes]);  // Only an empty cell has bit 5 set.
    } else {
      uncoded = mask_bits(ByteTag(), hn::Gt(ored, hn::Set(ByteTag(), (1 << Planes) - 1)));
    }
  }
};
#endif

/// Turns a tile of cells into bit planes: 64 rows from `row`, by `words_per_vector` columns from
/// `column`. Plane k goes to `output(k)`, a word per column, and the mask of blocks to
/// `output(Planes)`. Words past the board may stay unwritten. Returns false if a cell has no code.
template <class Coding, int Planes = Coding::planes>
HWY_INLINE bool pack_words(Cells board, int column, int row, const Coding& coding, auto output) {
  const std::size_t stride = board.size.rows;
  const Word rows = rows_below(board.size.rows - row);  // A bit for each row that is on the board.
  const int width = std::clamp(board.size.columns - column, 0, words_per_vector);
#if FRIENDS4_WIDE
  const PackedWords<Planes> packed(board, column * stride + row, stride, coding);
  const auto on_board = hn::IfThenElseZero(hn::FirstN(WordTag(), width), hn::Set(WordTag(), rows));
  const WordVector blocks = hn::AndNot(packed.empty, on_board);
  FRIENDS4_UNROLL(6)
  for (int plane = 0; plane <= Planes; ++plane)
    hn::StoreU(plane < Planes ? hn::And(packed.planes[plane], blocks) : blocks, WordTag(),
               output(plane));
  return (packed.uncoded & rows) == 0;
#else
  constexpr bool any_colours = Planes == AnyColours::planes;
  Strip ored_low = Strip::filled(0);  // The OR of all codes, which shows if any is too high.
  Strip ored_high = ored_low;
  for (int lane = 0; lane < width; ++lane) {
    const Cell* const cells = board.data + (column + lane) * stride + row;
    const Strip low = coding.codes_of(Strip::load(cells));
    const Strip high = coding.codes_of(Strip::load(cells + Strip::height));
    const Word blocks =
        any_colours ? rows & ~join_halves(low.bits(empty_bit), high.bits(empty_bit)) : rows;
    output(Planes)[lane] = blocks;
    FRIENDS4_UNROLL(5)
    for (int plane = 0; plane < Planes; ++plane)
      output(plane)[lane] = join_halves(low.bits(plane), high.bits(plane)) & blocks;
    ored_low = ored_low | low;
    ored_high = ored_high | high;
  }
  const Word uncoded =
      join_halves(at_least(ored_low, 1 << Planes).bits(), at_least(ored_high, 1 << Planes).bits());
  return any_colours || (uncoded & rows) == 0;
#endif
}

/// Writes bit planes back into `board`. `word_at(plane, column, band)` gives the 64 rows from row
/// `64 * band` up. Plane number `Coding::planes` is the mask of the cells that hold a block.
template <class Coding>
HWY_NOINLINE void unpack_words(Size size, Coding coding, auto word_at, Board& board) {
  Cell* cells = BoardWriter::write(board, size);
  for (int column = 0; column < size.columns; ++column, cells += size.rows) {
    for (int row = 0; row < size.rows; row += Strip::height) {
      const auto bits = [&](int plane) {
        return word_at(plane, column, row / word_rows) >> (row % word_rows);
      };
      // A strip may spill into the next column, which is written later, or into the board's slack.
      unpack_strip(coding, bits).store(cells + row);
    }
  }
}
