// bitplanes: boards of any size, as bit planes in tiles of 64 rows and a few columns. A round
// visits only the stacks of tiles beside a column that changed in the one before.
#include "core/src/representations/bits/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/src/representations/bitplanes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <memory>
#include <memory_resource>
#include <numeric>

#include "kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace friends4::HWY_NAMESPACE {
namespace {

#include "core/src/representations/bits/pext-inl.hpp"
#include "core/src/representations/bits/strip-inl.hpp"

#include "core/src/representations/bits/coding-inl.hpp"
#include "core/src/representations/bits/look-inl.hpp"
#include "core/src/representations/bits/word-inl.hpp"
#if FRIENDS4_WIDE
#include "core/src/representations/bits/wide_coding-inl.hpp"
#endif

#include "core/src/representations/bitplanes/stack-inl.hpp"

template <class Coding>
class Bitplanes {
 public:
  HWY_INLINE Bitplanes(Cells board, Coding coding, std::pmr::memory_resource& memory)
      : board_(board),
        coding_(coding),
        bands_((board.size.rows + word_rows - 1) / word_rows),
        count_((board.size.columns + stack_width - 1) / stack_width),
        tiles_(allocate<Tile<planes>>(memory, (count_ + 1) * bands_)),
        holed_(allocate<Tile<planes>*>(memory, count_ * bands_ + 1)),
        stacks_(allocate<Stack>(memory, count_ + 1)),
        suspects_(allocate<int>(memory, count_ + 3)),
        changes_(allocate<Change>(memory, count_ + 1)) {
    for (int index = 0; index <= count_; ++index) stacks_[index].top = nullptr;
  }

  /// False if the board has a cell that the coding cannot hold.
  HWY_INLINE bool pack_all() {
    for (int index = 0; index <= count_; ++index) {
      if (!pack(index)) return false;
    }
    std::iota(suspects_, suspects_ + count_, 0);
    suspect_count_ = count_;
    return true;
  }

  /// With many colours most stacks never change. A look at their bytes spares them the packing.
  HWY_INLINE void look_for_squares() {
    bool on_the_left = false;
    for (int index = 0; index < count_; ++index) {
      const bool here = may_have_square(board_, index * stack_width, stack_width);
      suspects_[suspect_count_] = index;
      suspect_count_ += here || on_the_left ? 1 : 0;
      on_the_left = here;
    }
  }

  template <bool ByPext>
  HWY_NOINLINE Outcome play(int max_rounds) {
    Outcome outcome;
    std::ptrdiff_t lowest = 0;  // No band below it changed in the last round.
    for (; outcome.rounds < max_rounds; ++outcome.rounds) {
      // A new square may reach one row down, into the band below.
      const std::ptrdiff_t first_band = std::max<std::ptrdiff_t>(lowest - 1, 0);
      const std::span<const Change> changes = mark_suspects(first_band);
      if (changes.empty()) break;

      Tile<planes>** holed_end = holed_;
      lowest = bands_;
      for (const Change change : changes) {
        const Stack stack = stacks_[change.stack];
        Tile<planes>** const first = holed_end;
        holed_end = vanish(above(stack, first_band), holed_end);
        lowest = std::min(lowest, *first - stack.bottom);
      }

      for (Tile<planes>* const tile : std::span(holed_, holed_end))
        outcome.removed += fall_within_words<ByPext>(*tile);
      for (const Change change : changes) settle(stacks_[change.stack], lowest);
      suspect(changes);
    }
    return outcome;
  }

  HWY_NOINLINE void unpack(Board& after) const {
    const Size size = board_.size;
    Cell* floor = BoardWriter::write(after, size);
    for (int column = 0; column < size.columns; ++column, floor += size.rows) {
      const int lane = column % stack_width;
      for (int row = 0; row < size.rows; row += Strip::height) {
        const Tile<planes>& own = stacks_[column / stack_width].bottom[row / word_rows];
        const auto bits = [&](int plane) { return own.planes[plane][lane] >> (row % word_rows); };
        const Word blocks = rows_below(static_cast<int>(own.fill[lane])) >> (row % word_rows);
        unpack_strip(coding_, bits, static_cast<RowBits>(blocks)).store(floor + row);
      }
    }
  }

 private:
  static constexpr int planes = Coding::planes;
  using Stack = Tiles<planes>;

  struct Change {
    int stack;
    unsigned columns;  // A bit for each that loses a block.
  };

  static HWY_INLINE Stack above(Stack stack, std::ptrdiff_t band) {
    return {stack.bottom + band, stack.top};
  }

  HWY_INLINE std::span<const Change> mark_suspects(std::ptrdiff_t first_band) {
    const std::span suspects(suspects_, suspect_count_);
    if constexpr (planes == AnyColours::planes) {
      for (const int index : suspects) {
        if (stacks_[index].top == nullptr) pack(index);
        if (stacks_[index + 1].top == nullptr) pack(index + 1);
      }
    }
    Change* end = changes_;
    for (const int index : suspects) {
      const unsigned columns = mark(above(stacks_[index], first_band), bands_);
      *end = {index, columns};  // Either way, because a branch here would be a coin toss.
      end += columns != 0 ? 1 : 0;
    }
    return {changes_, end};
  }

  static HWY_INLINE void settle(Stack& stack, std::ptrdiff_t lowest) {
    const Stack falling = above(stack, lowest);
    if (falling.top - falling.bottom == 1) return;
    while (fall_between_words(falling)) {
    }
    if (lanes_in_use(load(stack.top[-1].fill)) == 0) --stack.top;
  }

  /// Lists each changed stack, and each neighbour that touches a changed column, once.
  HWY_INLINE void suspect(std::span<const Change> changes) {
    int* listed = suspects_;
    int end = 0;
    for (const Change change : changes) {
      const int first = std::max(end, change.stack - static_cast<int>(change.columns & 1));
      end = std::min(count_,
                     change.stack + 1 + static_cast<int>(change.columns >> (stack_width - 1)));
      std::iota(listed, listed + 3, first);
      listed += end - first;
    }
    suspect_count_ = static_cast<int>(listed - suspects_);
  }

  HWY_NOINLINE bool pack(int stack) {
    const int rows = board_.size.rows;
    const int top = bands_ - 1;
    const int width = std::clamp(board_.size.columns - stack * stack_width, 0, stack_width);
    Tile<planes>* const tiles = tiles_ + stack * bands_;
    const Coding coding = coding_;
    if (width < stack_width) std::fill_n(tiles, bands_, Tile<planes>{});
    Word strays = 0;
    for (int lane = 0; lane < width; ++lane) {
      const Cell* cells = board_.data + static_cast<std::size_t>(stack * stack_width + lane) * rows;
      for (int band = 0; band < top; ++band, cells += word_rows)
        strays |= pack_word(cells, word_rows, coding, tiles[band], lane);
      strays |= pack_word(cells, rows - top * word_rows, coding, tiles[top], lane);
    }
    for (Tile<planes>& tile : std::span(tiles, bands_)) tile.holes = {};
    stacks_[stack] = {tiles, tiles + bands_};
    return planes == AnyColours::planes || strays == 0;
  }

  /// Returns the strays among the `rows` cells.
  static HWY_INLINE Word pack_word(const Cell* cells, int rows, const Coding& coding,
                                   Tile<planes>& tile, int lane) {
#if FRIENDS4_WIDE
    const WideCells codes = codes_of(hn::LoadU(WideCellTag(), cells), coding);
    const auto bits = [&](int plane) HWY_ATTR { return bits_of(codes, plane); };
    const Word strays = longer_than(codes, planes) & rows_below(rows);
#else
    const Packed<planes> low = coding.pack(Strip::load(cells));
    Packed<planes> high{{}, Strip::filled(0)};
    if (rows > Strip::height) high = coding.pack(Strip::load(cells + Strip::height));
    const auto bits = [&](int plane) { return join(low.planes[plane], high.planes[plane]); };
    const Word strays = join(low.strays.bits(), high.strays.bits()) & rows_below(rows);
#endif
    // With any other coding, a stray ends the attempt.
    const Word blocks = rows_below(rows) & ~(planes == AnyColours::planes ? strays : 0);
    for (int plane = 0; plane < planes; ++plane) tile.planes[plane][lane] = bits(plane) & blocks;
    tile.fill[lane] = std::popcount(blocks);
    return strays;
  }

  template <class T>
  T* allocate([[maybe_unused]] std::pmr::memory_resource& memory, std::size_t count) {
#if HWY_IS_ASAN  // It cannot see the borders between the parts of an arena.
    return static_cast<T*>(apart_.emplace_back(new T[count], std::default_delete<T[]>()).get());
#else
    return std::pmr::polymorphic_allocator<T>(&memory).allocate(count);
#endif
  }

#if HWY_IS_ASAN
  std::vector<std::shared_ptr<void>> apart_;
#endif
  Cells board_;
  Coding coding_;
  int bands_;
  int count_;  // Of stacks. An empty one follows them, so that the right edge needs no test.
  Tile<planes>* tiles_;
  Tile<planes>** holed_;
  Stack* stacks_;  // `top` is null until a stack is packed.
  int* suspects_;  // The stacks that may lose a block in the next round, from the left.
  Change* changes_;
  int suspect_count_ = 0;
};

template <class Coding>
HWY_NOINLINE bool play_as(Coding coding, Cells board, int max_rounds, Board* after,
                          Outcome& outcome) {
  alignas(64) std::array<std::byte, 32768> stack;  // Holds 128x128 with any coding.
  std::pmr::monotonic_buffer_resource memory(stack.data(), stack.size(),
                                             std::pmr::new_delete_resource());
  Bitplanes<Coding> game(board, coding, memory);
  if (Coding::planes == AnyColours::planes && after == nullptr) {
    game.look_for_squares();
  } else if (!game.pack_all()) {
    return false;
  }
  outcome = has_fast_pext() ? game.template play<true>(max_rounds)
                            : game.template play<false>(max_rounds);
  if (after != nullptr) game.unpack(*after);
  return true;
}

Outcome bitplanes(const Board& board, int max_rounds, Board* after) {
  const Cells cells = cells_of(board);
  Outcome outcome;
  const auto attempt = [&](const auto& coding)
                           HWY_ATTR { return play_as(coding, cells, max_rounds, after, outcome); };
  if (!try_low_bits(cells, attempt) && !try_palette(cells, attempt)) attempt(AnyColours());
  return outcome;
}

}  // namespace
}  // namespace friends4::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace friends4 {

HWY_EXPORT(bitplanes);

Outcome play_bitplanes(const Board& board, int max_rounds, Board* after) {
  static const Kernel best = entry_for(HWY_DISPATCH_TABLE(bitplanes));
  return best(board, max_rounds, after);
}

std::vector<Build> bitplanes_builds() { return runnable_builds(HWY_DISPATCH_TABLE(bitplanes)); }

}  // namespace friends4
#endif
