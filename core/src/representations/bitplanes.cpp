// bitplanes: a column is one 64-bit word, or several, for each colour bit. A round visits only the
// columns that changed in the one before, and only from the word where they changed.
#include "core/src/representations/bits/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/src/representations/bitplanes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <memory>
#include <memory_resource>
#include <utility>

#include "kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace friends4::HWY_NAMESPACE {
namespace {

#include "core/src/representations/bits/pext-inl.hpp"
#include "core/src/representations/bits/strip-inl.hpp"

#include "core/src/representations/bits/coding-inl.hpp"
#include "core/src/representations/bits/word-inl.hpp"

/// Without `Tall` a column is one word, and the loops over words compile away.
template <int Planes, bool Tall>
class Bitplanes {
 public:
  // There is an empty column on either side, so that no edge needs a test.
  Bitplanes(Size size, std::pmr::memory_resource& memory)
      : size_(size),
        words_per_column_((size.rows + word_rows - 1) / word_rows),
        colours_(allocate<Colours>(memory, index(size.columns + 2, 0))),
        marks_(allocate<Word>(memory, index(size.columns + 2, 0))),
        heights_(allocate<int>(memory, size.columns + 2)),
        suspects_(allocate<Change>(memory, size.columns + 2)),
        marked_(allocate<Change>(memory, size.columns + 2)) {}

  /// False if the board has a cell that the coding cannot hold.
  template <class Coding>
  HWY_INLINE bool pack(const Board& board, const Coding& coding) {
    const int rows = board.rows();
    const int columns = board.columns();
    const int count = words();
    const Word top_word_rows = rows_below(rows - (count - 1) * word_rows);
    for (int column = 1; column <= columns; ++column) {
      const Cell* cells = board.cells().data() + static_cast<std::size_t>(column - 1) * rows;
      Colours* const colours = &colours_[index(column, 0)];
      int stray_count = 0;
      for (int word = 0; word < count; ++word, cells += word_rows) {
        const Packed<Planes> low = coding.pack(Strip::load(cells));
        const Packed<Planes> high = coding.pack(Strip::load(cells + Strip::height));
        for (int plane = 0; plane < Planes; ++plane) {
          colours[word][plane] = join(low.planes[plane], high.planes[plane]);
        }
        const Word strays = join(low.strays.bits(), high.strays.bits());
        stray_count += std::popcount(word + 1 < count ? strays : strays & top_word_rows);
      }
      if (Planes != AnyColours::planes && stray_count != 0) return false;
      heights_[column] = rows - stray_count;
      suspects_[column - 1] = {.column = column, .first_word = 0};
    }
    suspect_count_ = columns - 1;
    marked_[0] = {};
    heights_[0] = heights_[columns + 1] = 0;
    std::fill_n(&colours_[index(0, 0)], count, Colours{});
    std::fill_n(&colours_[index(columns + 1, 0)], count, Colours{});
    std::fill_n(marks_, index(columns + 2, 0), 0);
    return true;
  }

  template <bool ByPext>
  HWY_NOINLINE Outcome play(int max_rounds) {
    Outcome outcome;
    for (; outcome.rounds < max_rounds && mark(); ++outcome.rounds) {
      const std::span<const Change> changes(marked_, marked_count_);
      int suspect_count = 0;
      for (const Change change : changes) {
        const int word_count = used_words(heights_[change.column]);
        const Vanished vanished = vanish(change, word_count);
        outcome.removed += vanished.blocks;
        fall<ByPext>(change.column, vanished.first_word, word_count);
        // A new square may reach one row down, into the word below.
        add_two(suspects_, suspect_count, change.column - 1, std::max(vanished.first_word - 1, 0),
                true);
      }
      suspect_count_ = suspect_count;
    }
    return outcome;
  }

  template <class Coding>
  HWY_NOINLINE void unpack(const Coding& coding, Board& after) const {
    Cell* floor = BoardWriter::write(after, size_);
    for (int column = 1; column <= size_.columns; ++column, floor += size_.rows) {
      for (int row = 0; row < size_.rows; row += Strip::height) {
        const Colours& colours = colours_[index(column, row / word_rows)];
        const auto bits = [&](int plane) { return colours[plane] >> (row % word_rows); };
        const RowBits blocks = lowest_rows(std::clamp(heights_[column] - row, 0, Strip::height));
        unpack_strip(coding, bits, blocks).store(floor + row);
      }
    }
  }

 private:
  using Colours = std::array<Word, Planes>;  // Of 64 rows.

  struct Change {
    int column;
    int first_word;
  };

  struct Vanished {
    int blocks;
    int first_word;
  };

  /// Marks the lower two blocks of each square, between each suspect and its right neighbour.
  HWY_INLINE bool mark() {
    int marked_count = 0;
    for (const Change suspect : std::span(suspects_, suspect_count_)) {
      const std::size_t left = index(suspect.column, 0);
      const std::size_t right = index(suspect.column + 1, 0);
      const int height = std::min(heights_[suspect.column], heights_[suspect.column + 1]);
      const int top_word = used_words(height) - 1;
      Word two_blocks = rows_below(height - top_word * word_rows);
      Word pairs_above = 0;
      Colours above{};
      Word any = 0;
      for (int word = top_word; word >= (Tall ? suspect.first_word : 0); --word) {
        Word unlike_right = 0;
        Word unlike_above = 0;
        for (int plane = 0; plane < Planes; ++plane) {
          const Word own = colours_[left + word][plane];
          unlike_right |= own ^ colours_[right + word][plane];
          unlike_above |= own ^ one_row_down(own, above[plane]);
          above[plane] = own;
        }
        const Word pairs = two_blocks & ~unlike_right;
        const Word squares = pairs & one_row_down(pairs, pairs_above) & ~unlike_above;
        marks_[left + word] |= squares;
        marks_[right + word] |= squares;
        any |= squares;
        pairs_above = pairs;
        two_blocks = ~Word{0};
      }
      add_two(marked_, marked_count, suspect.column, suspect.first_word, any != 0);
    }
    marked_count_ = marked_count;
    return marked_count != 0;
  }

  /// Turns a column's marks into the holes of whole squares.
  HWY_INLINE Vanished vanish(Change change, int word_count) {
    Word* const marks = &marks_[index(change.column, 0)];
    Vanished vanished{.blocks = 0, .first_word = Tall ? change.first_word : 0};
    Word below = 0;
    for (int word = vanished.first_word; word < word_count; ++word) {
      const Word lower_holes = marks[word];
      marks[word] = lower_holes | (lower_holes << 1) | (below >> (word_rows - 1));
      below = lower_holes;
      vanished.blocks += std::popcount(marks[word]);
      if (Tall) vanished.first_word += vanished.blocks == 0 ? 1 : 0;
    }
    heights_[change.column] -= vanished.blocks;
    return vanished;
  }

  /// Closes the holes in each word, and appends what is left of it to the words below.
  template <bool ByPext>
  HWY_INLINE void fall(int column, int first_word, int word_count) {
    Word* const marks = &marks_[index(column, 0)];
    Colours* const colours = &colours_[index(column, 0)];
    Colours* target = colours + first_word;
    Colours gathered{};
    int filled = 0;
    for (int word = first_word; word < word_count; ++word) {
      const Word holes = std::exchange(marks[word], 0);
      const Colours survivors = close_holes<ByPext>(colours[word], holes);
      const int total = filled + word_rows - std::popcount(holes);
      // A mask and not a branch, which would be a coin toss: all ones once the target is full.
      const Word full = total >= word_rows ? ~Word{0} : 0;
      for (int plane = 0; plane < Planes; ++plane) {
        const Word joined = gathered[plane] | (survivors[plane] << filled);
        (*target)[plane] = joined;
        // The survivors that did not fit. Two shifts, because one of 64 is undefined.
        const Word overflow = survivors[plane] >> 1 >> (word_rows - 1 - filled);
        gathered[plane] = (joined & ~full) | overflow;
      }
      target += full & 1;
      filled = total % word_rows;
    }
    if (Tall) *target = gathered;
  }

  /// If `wanted`, adds `column` and the next to a list in rising order that may end in `column`.
  /// It writes either way, because a branch here would be a coin toss.
  static HWY_INLINE void add_two(Change* list, int& count, int column, int first_word,
                                 bool wanted) {
    const Change last = list[std::max(count - 1, 0)];
    const bool listed = (count != 0) & (last.column == column);
    const int at = count - (listed ? 1 : 0);
    const int all_ones_if_wanted = -int{wanted};
    const int added = at + 2 - count;
    list[at] = {column, Tall && listed ? std::min(first_word, last.first_word) : first_word};
    list[at + 1] = {column + 1, first_word};
    count += added & all_ones_if_wanted;
  }

  template <class T>
  T* allocate([[maybe_unused]] std::pmr::memory_resource& memory, std::size_t count) {
#if HWY_IS_ASAN  // It cannot see the borders between the parts of an arena.
    return static_cast<T*>(apart_.emplace_back(new T[count], std::default_delete<T[]>()).get());
#else
    return static_cast<T*>(memory.allocate(count * sizeof(T), alignof(T)));
#endif
  }

  [[nodiscard]] HWY_INLINE int words() const { return Tall ? words_per_column_ : 1; }
  [[nodiscard]] HWY_INLINE std::size_t index(int column, int word) const {
    return static_cast<std::size_t>(column) * words() + word;
  }
  static HWY_INLINE int used_words(int height) {
    return Tall ? (height + word_rows - 1) / word_rows : 1;
  }

#if HWY_IS_ASAN
  std::vector<std::shared_ptr<void>> apart_;
#endif
  Size size_;
  int words_per_column_;
  Colours* colours_;  // Above a column's height they mean nothing.
  Word* marks_;       // All clear between rounds.
  int* heights_;
  Change* suspects_;  // The columns that may have a square with their right neighbour.
  Change* marked_;
  int suspect_count_ = 0;
  int marked_count_ = 0;
};

struct BitplanesAttempt {
  const Board& board;
  int max_rounds;
  Board* after;
  Outcome outcome;

  template <class Coding>
  HWY_INLINE bool operator()(const Coding& coding) {
    return board.rows() > word_rows ? attempt<true>(coding) : attempt<false>(coding);
  }

  template <bool Tall, class Coding>
  HWY_NOINLINE bool attempt(Coding coding) {
    std::array<std::byte, 8192> stack;  // Holds 64x64 with any coding.
    std::pmr::monotonic_buffer_resource memory(stack.data(), stack.size(),
                                               std::pmr::new_delete_resource());
    Bitplanes<Coding::planes, Tall> game(board.size(), memory);
    if (!game.pack(board, coding)) return false;
    outcome = has_fast_pext() ? game.template play<true>(max_rounds)
                              : game.template play<false>(max_rounds);
    if (after != nullptr) game.unpack(coding, *after);
    return true;
  }
};

Outcome bitplanes(const Board& board, int max_rounds, Board* after) {
  BitplanesAttempt attempt{board, max_rounds, after, {}};
  const Cells cells = cells_of(board);
  if (!try_low_bits(cells, attempt) && !try_palette(cells, attempt)) attempt(AnyColours());
  return attempt.outcome;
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
