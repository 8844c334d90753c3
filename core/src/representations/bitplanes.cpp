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

#include "core/src/representations/bits/all-inl.hpp"

#include "core/src/representations/bitplanes/stack-inl.hpp"

template <int Planes>
class Bitplanes {
 public:
  HWY_INLINE Bitplanes(Cells board, std::pmr::memory_resource& memory)
      : board_(board),
        bands_((board.size.rows + word_rows - 1) / word_rows),
        count_((board.size.columns + stack_width - 1) / stack_width),
        tiles_(allocate<Tile<Planes>>(memory, (count_ + 1) * bands_)),
        holed_(allocate<Tile<Planes>*>(memory, count_ * bands_ + 1)),
        stacks_(allocate<Stack>(memory, count_ + 1)),
        suspects_(allocate<int>(memory, count_ + 3)),
        changes_(allocate<Change>(memory, count_ + 1)) {
    for (int index = 0; index <= count_; ++index) stacks_[index].top = nullptr;
  }

  /// Packs every stack. Returns false if the board has a cell that the coding cannot hold.
  HWY_INLINE bool pack_all(const auto& coding) {
    for (int index = 0; index <= count_; ++index) {
      if (!pack(index, coding)) return false;
    }
    std::iota(suspects_, suspects_ + count_, 0);
    suspect_count_ = count_;
    return true;
  }

  /// Finds the first suspects from the raw cells. With many colours most stacks never change, and
  /// so are never packed.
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

      Tile<Planes>** holed_end = holed_;
      lowest = bands_;
      for (const Change change : changes) {
        const Stack stack = stacks_[change.stack];
        Tile<Planes>** const first = holed_end;
        holed_end = vanish(above(stack, first_band), holed_end);
        lowest = std::min(lowest, *first - stack.bottom);
      }

      for (Tile<Planes>* const tile : std::span(holed_, holed_end))
        outcome.removed += fall_within_words<ByPext>(*tile);
      for (const Change change : changes) settle(stacks_[change.stack], lowest);
      suspect(changes);
    }
    return outcome;
  }

  HWY_INLINE void unpack(auto coding, Board& after) const {
    const auto word = [stacks = stacks_](int plane, unsigned column, int band) HWY_ATTR {
      const Tile<Planes>& tile = stacks[column / stack_width].bottom[band];
      const unsigned lane = column % stack_width;
      return plane < Planes ? tile.planes[plane][lane]
                            : rows_below(static_cast<int>(tile.fill[lane]));
    };
    unpack_words(board_.size, coding, word, after);
  }

 private:
  using Stack = Tiles<Planes>;

  struct Change {
    int stack;
    unsigned columns;  // A bit for each that loses a block.
  };

  static HWY_INLINE Stack above(Stack stack, std::ptrdiff_t band) {
    return {stack.bottom + band, stack.top};
  }

  /// Marks the squares in the suspect stacks, packing any on first use. Returns those with squares.
  HWY_INLINE std::span<const Change> mark_suspects(std::ptrdiff_t first_band) {
    const std::span suspects(suspects_, suspect_count_);
    if constexpr (Planes == AnyColours::planes) {
      for (const int index : suspects) {
        if (stacks_[index].top == nullptr) pack(index, AnyColours());
        if (stacks_[index + 1].top == nullptr) pack(index + 1, AnyColours());
      }
    }
    Change* end = changes_;
    for (const int index : suspects) {
      const unsigned columns = mark(above(stacks_[index], first_band), bands_);
      *end = {index, columns};  // Always stored, since a branch here would be unpredictable.
      end += columns != 0 ? 1 : 0;
    }
    return {changes_, end};
  }

  /// Finishes the fall from band `lowest` up, and drops the top tile once it is empty.
  static HWY_INLINE void settle(Stack& stack, std::ptrdiff_t lowest) {
    const Stack falling = above(stack, lowest);
    if (falling.top - falling.bottom == 1) return;
    while (fall_between_words(falling)) {
    }
    if (lanes_in_use(load(stack.top[-1].fill)) == 0) --stack.top;
  }

  /// Lists the next round's suspects: each changed stack, and any neighbour of a changed column.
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

  HWY_NOINLINE bool pack(int stack, auto coding) {
    const Cells board = board_;
    Tile<Planes>* tile = tiles_ + stack * bands_;
    stacks_[stack] = {tile, tile + bands_};
    for (int row = 0; row < board.size.rows; row += word_rows, ++tile) {
      if (!FRIENDS4_WIDE && stack + 1 >= count_) *tile = {};  // The board may end within it.
      const auto words = [tile](int plane) {
        return (plane < Planes ? tile->planes[plane] : tile->fill).data();
      };
      if (!pack_words(board, stack * stack_width, row, coding, words)) return false;
      for (Word& blocks : tile->fill) blocks = std::popcount(blocks);
      tile->holes = {};
    }
    return true;
  }

  template <class T>
  T* allocate([[maybe_unused]] std::pmr::memory_resource& memory, std::size_t count) {
#if HWY_IS_ASAN  // ASan cannot see an overflow from one part of an arena into the next.
    return static_cast<T*>(apart_.emplace_back(new T[count], std::default_delete<T[]>()).get());
#else
    return std::pmr::polymorphic_allocator<T>(&memory).allocate(count);
#endif
  }

#if HWY_IS_ASAN
  std::vector<std::shared_ptr<void>> apart_;
#endif
  Cells board_;
  int bands_;
  int count_;  // The number of stacks. An empty one follows them, so the right edge needs no test.
  Tile<Planes>* tiles_;
  Tile<Planes>** holed_;
  Stack* stacks_;  // `top` is null until a stack is packed.
  int* suspects_;  // The stacks that may lose a block in the next round, from the left.
  Change* changes_;
  int suspect_count_ = 0;
};

/// Plays the board with this coding. Returns false if a cell has no code in it.
template <class Coding>
HWY_NOINLINE bool play_as(Coding coding, Cells board, int max_rounds, Board* after,
                          Outcome& outcome) {
  alignas(64) std::array<std::byte, 32768> stack;  // Holds 128x128 with any coding.
  std::pmr::monotonic_buffer_resource memory(stack.data(), stack.size(),
                                             std::pmr::new_delete_resource());
  Bitplanes<Coding::planes> game(board, memory);
  if (Coding::planes == AnyColours::planes && after == nullptr) {
    game.look_for_squares();
  } else if (!game.pack_all(coding)) {
    return false;
  }
  outcome = has_fast_pext() ? game.template play<true>(max_rounds)
                            : game.template play<false>(max_rounds);
  if (after != nullptr) game.unpack(coding, *after);
  return true;
}

Outcome bitplanes(const Board& board, int max_rounds, Board* after) {
  const Cells cells = cells_of(board);
  Outcome outcome;
  const auto attempt = [&](const auto& coding)
                           HWY_ATTR { return play_as(coding, cells, max_rounds, after, outcome); };
  if (!try_few_colours(cells, attempt)) attempt(AnyColours());
  return outcome;
}

}  // namespace
}  // namespace friends4::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace friends4 {
FRIENDS4_EXPORT_KERNEL(bitplanes)
}
#endif
