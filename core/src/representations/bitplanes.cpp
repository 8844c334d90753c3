// bitplanes: boards of any size, as bit planes in tiles of 64 rows and a few columns. A round
// visits only the stacks of tiles beside a column that changed in the round before.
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
  /// Allocates, but packs nothing. A stack is a few columns, with a tile for each band of 64 rows.
  HWY_INLINE Bitplanes(Cells board, std::pmr::memory_resource& memory)
      : board_(board),
        bands_((board.size.rows + word_rows - 1) / word_rows),
        stack_count_((board.size.columns + stack_width - 1) / stack_width),
        tiles_(allocate<Tile<Planes>>(memory, (stack_count_ + 1) * bands_)),
        holed_tiles_(allocate<Tile<Planes>*>(memory, stack_count_ * bands_ + 1)),
        stacks_(allocate<Stack>(memory, stack_count_ + 1)),
        candidates_(allocate<int>(memory, stack_count_ + 3)),  // `list_candidates` writes 3 ahead.
        changes_(allocate<Change>(memory, stack_count_ + 1)) {
    for (int index = 0; index <= stack_count_; ++index) stacks_[index].top = nullptr;
  }

  /// Packs every stack, and makes each a candidate. Returns false if a cell has no code.
  HWY_INLINE bool pack_all(const auto& coding) {
    for (int index = 0; index <= stack_count_; ++index) {
      if (!pack(index, coding)) return false;
    }
    std::iota(candidates_, candidates_ + stack_count_, 0);
    candidate_count_ = stack_count_;
    return true;
  }

  /// Lists the stacks that may lose a block in the first round, from the raw cells. With many
  /// colours most stacks never change, and so are never packed.
  HWY_INLINE void find_first_candidates() {
    bool square_on_left = false;  // A square there may reach into this stack.
    for (int index = 0; index < stack_count_; ++index) {
      const bool square_here = may_have_square(board_, index * stack_width, stack_width);
      candidates_[candidate_count_] = index;  // Always stored, to avoid a branch.
      candidate_count_ += square_here || square_on_left ? 1 : 0;
      square_on_left = square_here;
    }
  }

  template <bool ByPext>
  HWY_NOINLINE Outcome play(int max_rounds) {
    Outcome outcome;
    std::ptrdiff_t lowest_band = 0;  // No band below it changed in the last round.
    for (; outcome.rounds < max_rounds; ++outcome.rounds) {
      // A new square may reach one row down, into the band below.
      const std::ptrdiff_t first_band = std::max<std::ptrdiff_t>(lowest_band - 1, 0);
      const std::span<const Change> changes = mark_candidates(first_band);
      if (changes.empty()) break;

      Tile<Planes>** holed_end = holed_tiles_;  // `vanish` appends the tiles that have holes.
      lowest_band = bands_;
      for (const Change change : changes) {
        const Stack stack = stacks_[change.stack];
        Tile<Planes>** const lowest_holed = holed_end;
        holed_end = vanish(tiles_from_band(stack, first_band), holed_end);
        lowest_band = std::min(lowest_band, *lowest_holed - stack.bottom);
      }

      for (Tile<Planes>* const tile : std::span(holed_tiles_, holed_end))
        outcome.removed += fall_within_words<ByPext>(*tile);
      for (const Change change : changes) fall_across_bands(stacks_[change.stack], lowest_band);
      list_candidates(changes);
    }
    return outcome;
  }

  HWY_INLINE void unpack(auto coding, Board& after) const {
    const auto word = [stacks = stacks_](int plane, unsigned column, int band) HWY_ATTR {
      const Tile<Planes>& tile = stacks[column / stack_width].bottom[band];
      const unsigned lane = column % stack_width;
      return plane < Planes ? tile.planes[plane][lane]
                            : rows_below(static_cast<int>(tile.count[lane]));  // Mask of blocks.
    };
    unpack_words(board_.size, coding, word, after);
  }

 private:
  using Stack = Tiles<Planes>;

  struct Change {
    int stack;
    unsigned columns;  // A bit for each of the stack's columns that loses a block.
  };

  static HWY_INLINE Stack tiles_from_band(Stack stack, std::ptrdiff_t band) {
    return {stack.bottom + band, stack.top};
  }

  /// Marks the squares in the candidate stacks, packing each on first use. Returns those with any.
  HWY_INLINE std::span<const Change> mark_candidates(std::ptrdiff_t first_band) {
    const std::span candidates(candidates_, candidate_count_);
    if constexpr (Planes == AnyColours::planes) {
      for (const int index : candidates) {
        if (stacks_[index].top == nullptr) pack(index, AnyColours());
        if (stacks_[index + 1].top == nullptr) pack(index + 1, AnyColours());
      }
    }
    Change* end = changes_;
    for (const int index : candidates) {
      const unsigned columns = mark(tiles_from_band(stacks_[index], first_band), bands_);
      *end = {index, columns};  // Always stored, since a branch here would be unpredictable.
      end += columns != 0 ? 1 : 0;
    }
    return {changes_, end};
  }

  /// Lets blocks fall from tile to tile, from `lowest_band` up. Drops the top tile if it empties.
  static HWY_INLINE void fall_across_bands(Stack& stack, std::ptrdiff_t lowest_band) {
    const Stack falling = tiles_from_band(stack, lowest_band);
    if (falling.top - falling.bottom == 1) return;  // No tile is above to fall from.
    while (fall_between_words(falling)) {
    }
    if (nonzero_lanes(load(stack.top[-1].count)) == 0) --stack.top;
  }

  /// Lists the stacks that may lose a block in the next round: each changed stack, the one to its
  /// left if its first column changed, and the one to its right if its last column did.
  HWY_INLINE void list_candidates(std::span<const Change> changes) {
    int* list_end = candidates_;
    int end = 0;  // The stacks before this one are dealt with, so none is listed twice.
    for (const Change change : changes) {
      const int first = std::max(end, change.stack - static_cast<int>(change.columns & 1));
      end = std::min(stack_count_,
                     change.stack + 1 + static_cast<int>(change.columns >> (stack_width - 1)));
      std::iota(list_end, list_end + 3, first);  // Always writing the maximum of 3 avoids a loop.
      list_end += end - first;
    }
    candidate_count_ = static_cast<int>(list_end - candidates_);
  }

  /// Turns one stack's cells into bit planes. Returns false if the coding cannot hold a cell.
  HWY_NOINLINE bool pack(int stack, auto coding) {
    const Cells board = board_;
    Tile<Planes>* tile = tiles_ + stack * bands_;
    stacks_[stack] = {tile, tile + bands_};
    for (int row = 0; row < board.size.rows; row += word_rows, ++tile) {
      // Without 512 bits, `pack_words` does not clear the words past the board's last column.
      if (!FRIENDS4_WIDE && stack + 1 >= stack_count_) *tile = {};
      const auto words = [tile](int plane) {
        return (plane < Planes ? tile->planes[plane] : tile->count).data();
      };
      if (!pack_words(board, stack * stack_width, row, coding, words)) return false;
      for (Word& blocks : tile->count) blocks = std::popcount(blocks);  // From a mask to a count.
      tile->holes = {};
    }
    return true;
  }

  template <class T>
  T* allocate([[maybe_unused]] std::pmr::memory_resource& memory, std::size_t count) {
#if HWY_IS_ASAN  // ASan cannot see an overflow from one part of an arena into the next.
    return static_cast<T*>(owned_.emplace_back(new T[count], std::default_delete<T[]>()).get());
#else
    return std::pmr::polymorphic_allocator<T>(&memory).allocate(count);
#endif
  }

#if HWY_IS_ASAN
  std::vector<std::shared_ptr<void>> owned_;
#endif
  Cells board_;
  int bands_;
  int stack_count_;  // An extra, empty stack follows, so the right edge needs no test.
  Tile<Planes>* tiles_;
  Tile<Planes>** holed_tiles_;
  Stack* stacks_;    // `top` is null until a stack is packed.
  int* candidates_;  // The stacks that may lose a block in the next round, from the left.
  Change* changes_;
  int candidate_count_ = 0;
};

/// Plays the board with this coding. Returns false if a cell has no code in it.
template <class Coding>
HWY_NOINLINE bool play_as(Coding coding, Cells board, int max_rounds, Board* after,
                          Outcome& outcome) {
  alignas(64) std::array<std::byte, 32768> buffer;  // Holds 128x128 with any coding.
  std::pmr::monotonic_buffer_resource memory(buffer.data(), buffer.size(),
                                             std::pmr::new_delete_resource());
  Bitplanes<Coding::planes> game(board, memory);
  // Stacks can be packed on demand if packing cannot fail, and no final board is wanted.
  if (Coding::planes == AnyColours::planes && after == nullptr) {
    game.find_first_candidates();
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
  const auto play_in = [&](const auto& coding)
                           HWY_ATTR { return play_as(coding, cells, max_rounds, after, outcome); };
  if (!try_few_colours(cells, play_in)) play_in(AnyColours());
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
