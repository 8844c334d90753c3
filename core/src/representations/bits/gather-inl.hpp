// Gathers the bits of many cells into planes, by transposing eight vectors at a time.

/// Transposes the bits in each byte of eight vectors, so that `lines[k]` gets bit k of all eight.
/// Only the lowest `Bits` may be set. Each step trades one's upper `Step` bits for another's lower:
///
///     a7 a6 a5 a4 a3 a2 a1 a0   ->   e3 e2 e1 e0 a3 a2 a1 a0      lines 0 and 4, Step 4
///     e7 e6 e5 e4 e3 e2 e1 e0        e7 e6 e5 e4 a7 a6 a5 a4
template <int Bits, int Step = 4, class Vector>
HWY_INLINE void gather_bits(std::array<Vector, 8>& lines) {
  const hn::DFromV<Vector> bytes;
  const hn::Repartition<std::uint16_t, decltype(bytes)> pairs;  // x86 cannot shift bytes.
  const auto lower_bits = hn::Set(pairs, 0xFFFF / ((1 << Step) + 1));
  FRIENDS4_UNROLL(8)
  for (int line = 0; line < 8; ++line) {
    if ((line & Step) != 0) continue;
    const auto first = hn::BitCast(pairs, lines[line]);
    const auto second = hn::BitCast(pairs, lines[line + Step]);
    // Where the upper bits are clear, there is nothing to give in return.
    const auto traded =
        Bits <= Step ? second : hn::And(hn::Xor(hn::ShiftRight<Step>(first), second), lower_bits);
    lines[line] = hn::BitCast(bytes, hn::Xor(first, hn::ShiftLeft<Step>(traded)));
    lines[line + Step] = hn::BitCast(bytes, hn::Xor(second, traded));
  }
  if constexpr (Step > 1) gather_bits<Bits, Step / 2>(lines);
}

/// As many cells as the kernels take in one vector. On Skylake, one use of 512 bits slows all code.
using LineTag = hn::CappedTag<Cell, FRIENDS4_WIDE ? 64 : 32>;
using Line = hn::Vec<LineTag>;

HWY_INLINE Line line_of(auto byte_at) { return hn::LoadU(LineTag(), table_of<Cell, 64>(byte_at)); }

#if FRIENDS4_WIDE
/// Transposes 64 bytes into 8 words: bit i of word k is bit k of byte i.
HWY_INLINE WordVector words_of(Line bytes) {
  // This transposes the bits of each eight bytes, which it takes from the last. Every CPU of this
  // build has the instruction, but Highway 1.0 does not let the compiler use it.
  bytes = hn::TableLookupBytes(bytes, line_of([](int at) { return at % 16 ^ 7; }));
  const Line each_bit = line_of([](int at) { return 1 << at % 8; });
  asm("vgf2p8affineqb $0, %0, %1, %0" : "+v"(bytes.raw) : "v"(each_bit.raw));
  const Line across = line_of([](int at) { return at % 8 * 8 + at / 8; });
  return {_mm512_permutexvar_epi8(across.raw, bytes.raw)};
}

/// Eight runs of 64 cells, as a word for each run in every plane.
template <int Planes>
struct PackedWords {
  std::array<WordVector, Planes> planes;
  WordVector empty = hn::Zero(WordTag());  ///< Only `AnyColours` takes empty cells.
  Word strays = 0;                         ///< Bit i is set if cell i of any run has no code.

  /// The runs are `stride` apart, from cell `first` on. Any bit past the board means nothing.
  HWY_INLINE PackedWords(Cells board, std::size_t first, std::size_t stride, const auto& coding) {
    const std::size_t end = board.size.area();
    Line all = hn::Zero(LineTag());
    std::array runs{all, all, all, all, all, all, all, all};
    FRIENDS4_UNROLL(8)
    for (int index = 0; index < 8; ++index, first += stride) {
      if (HWY_UNLIKELY(first >= end)) break;  // Jumps between the loads would delay the fetches.
      Line run = coding.codes_of(hn::LoadU(LineTag(), board.data + first));
      if (HWY_UNLIKELY(first + stride > end))
        run = hn::IfThenElseZero(hn::FirstN(LineTag(), end - first), run);
      all = hn::Or(all, runs[index] = run);
    }
    gather_bits<Planes == AnyColours::planes ? 8 : Planes>(runs);
    FRIENDS4_UNROLL(5)
    for (int plane = 0; plane < Planes; ++plane) planes[plane] = words_of(runs[plane]);
    if constexpr (Planes == AnyColours::planes) {
      empty = words_of(runs[Planes]);
    } else {
      strays = bits_of(LineTag(), hn::Gt(all, hn::Set(LineTag(), (1 << Planes) - 1)));
    }
  }
};
#endif

/// Turns 64 rows of `stack_width` columns, from `column` and `row` on, into bit planes, with a word
/// for each column. It stores each plane at `words(plane)`, and at `words(Planes)` a mask of the
/// cells that have a block. Words past the last column may be left as they are. Returns false if a
/// cell has no code.
template <class Coding, int Planes = Coding::planes>
HWY_INLINE bool pack_words(Cells board, int column, int row, const Coding& coding, auto words) {
  const std::size_t stride = board.size.rows;
  const Word rows = rows_below(board.size.rows - row);
  const int width = std::clamp(board.size.columns - column, 0, stack_width);
#if FRIENDS4_WIDE
  const PackedWords<Planes> packed(board, column * stride + row, stride, coding);
  const auto on_board = hn::IfThenElseZero(hn::FirstN(WordTag(), width), hn::Set(WordTag(), rows));
  const WordVector blocks = hn::AndNot(packed.empty, on_board);
  FRIENDS4_UNROLL(6)
  for (int plane = 0; plane <= Planes; ++plane)
    hn::StoreU(plane < Planes ? hn::And(packed.planes[plane], blocks) : blocks, WordTag(),
               words(plane));
  return (packed.strays & rows) == 0;
#else
  constexpr bool any_colours = Planes == AnyColours::planes;
  Strip all_low = Strip::filled(0);
  Strip all_high = all_low;
  for (int lane = 0; lane < width; ++lane) {
    const Cell* const cells = board.data + (column + lane) * stride + row;
    const Strip low = coding.codes_of(Strip::load(cells));
    const Strip high = coding.codes_of(Strip::load(cells + Strip::height));
    const Word blocks = words(Planes)[lane] =
        any_colours ? rows & ~join(low.bits(), high.bits()) : rows;
    FRIENDS4_UNROLL(5)
    for (int plane = 0; plane < Planes; ++plane)
      words(plane)[lane] = join(low.bits(plane), high.bits(plane)) & blocks;
    all_low = all_low | low;
    all_high = all_high | high;
  }
  const Word strays =
      join(from_colour(all_low, 1 << Planes).bits(), from_colour(all_high, 1 << Planes).bits());
  return any_colours || (strays & rows) == 0;
#endif
}

/// Turns bit planes back into a whole board. `word(plane, column, band)` gives 64 rows.
template <class Coding>
HWY_NOINLINE void unpack_words(Size size, Coding coding, auto word, Board& after) {
  Cell* floor = BoardWriter::write(after, size);
  for (int column = 0; column < size.columns; ++column, floor += size.rows) {
    for (int row = 0; row < size.rows; row += Strip::height) {
      const auto bits = [&](int plane) {
        return word(plane, column, row / word_rows) >> row % word_rows;
      };
      unpack_strip(coding, bits).store(floor + row);
    }
  }
}
