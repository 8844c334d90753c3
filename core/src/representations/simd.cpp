// simd: boards of up to 32x32 on Highway. This file chooses among the paths in simd/.
#include "core/src/representations/bits/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/src/representations/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace friends4::HWY_NAMESPACE {
namespace {

#include "core/src/representations/bits/all-inl.hpp"

#include "core/src/representations/simd/first_look-inl.hpp"
#if FRIENDS4_WIDE
#include "core/src/representations/simd/wide-inl.hpp"
#endif

#include "core/src/representations/simd/lanes-inl.hpp"
#include "core/src/representations/simd/sparse-inl.hpp"
#include "core/src/representations/simd/transpose-inl.hpp"
#if FRIENDS4_HAS_AVX2
#include "core/src/representations/simd/rows-inl.hpp"
#endif

// The paths are not inlined, so that the short ones do not pay for the long ones' stack frames.

/// Plays on bit planes. If the guessed coding lacks a colour, it starts again with `AnyColours`.
template <int Width, class Coding>
HWY_NOINLINE Outcome play_planes(Cells board, int max_rounds, Board* after, Coding coding) {
  Lanes<Coding::planes, Width> game(board.size);
  if (!game.pack(board, coding)) return play_planes<Width>(board, max_rounds, after, AnyColours());
  const Outcome outcome = game.play(max_rounds);
  if (after != nullptr) game.unpack(board.size, coding, *after);
  return outcome;
}

/// A callback for the `try_` functions: plays the board in the given coding, and never fails.
struct PlayPlanes {
  Cells board;
  int max_rounds;
  Board* after;
  Outcome outcome;

  HWY_INLINE bool operator()(const auto& coding) {
    outcome = board.size.columns <= 8
                  ? play_planes<8>(board, max_rounds, after, coding)
                  : play_planes<simd_max_side>(board, max_rounds, after, coding);
    return true;
  }
};

HWY_NOINLINE Outcome play_many_squares(Cells board, int max_rounds, Board* after) {
  PlayPlanes play_in{board, max_rounds, after, {}};
  if (!try_few_colours(board, play_in)) play_in(AnyColours());
  return play_in.outcome;
}

HWY_NOINLINE Outcome play_few_squares(Cells board, int max_rounds, Board* after,
                                      ColumnBits marked_pairs) {
  return Sparse(board, marked_pairs).play(max_rounds, after);
}

// With squares in more pairs of columns than this, converting to bit planes pays off.
constexpr int max_sparse_pairs = 5;

HWY_INLINE Outcome find_squares_and_play(Cells board, int max_rounds, Board* after) {
  const ColumnBits marked_pairs = pairs_with_squares(board);
  if (marked_pairs == 0 && after == nullptr) return {};
  return std::popcount(marked_pairs) <= max_sparse_pairs
             ? play_few_squares(board, max_rounds, after, marked_pairs)
             : play_many_squares(board, max_rounds, after);
}

// Below this many cells, searching for squares first is cheap, and eight colours often have none.
constexpr std::size_t large_area = 640;
constexpr int few_colours = FRIENDS4_WIDE ? 8 : 4;

/// If the first cells have few colours, there will be many squares, so this skips the search for
/// them and plays on bit planes. Returns false, with nothing played, for any other board.
HWY_INLINE bool play_if_few_colours(Cells board, PlayPlanes& play_in) {
  if (board.size.area() < large_area) return try_low_bits<2>(board, play_in);  // Only A to D.
  if (!FRIENDS4_WIDE && try_low_bits<2>(board, play_in)) return true;
  const ColourSet colours = colours_in<8 * few_colours>(board.data);  // 8 cells for each colour.
  // With eight colours, too little changes to be worth converting the planes back to a board.
  if (FRIENDS4_WIDE && play_in.after != nullptr && std::popcount(colours) == 8) return false;
  return try_palette<few_colours>(colours, play_in);
}

HWY_INLINE Outcome choose_path_and_play(Cells board, int max_rounds, Board* after) {
  PlayPlanes play_in{board, max_rounds, after, {}};
  return play_if_few_colours(board, play_in) ? play_in.outcome
                                             : find_squares_and_play(board, max_rounds, after);
}

/// Prefetches `boards[index]` if it exists and is large, so that its cache misses overlap in time.
HWY_INLINE void prefetch_cells(std::span<const Board> boards, std::size_t index) {
  if (boards.size() <= index || boards[index].size().area() < large_area) return;
  FRIENDS4_UNROLL(11)
  for (std::size_t at = 0; at <= large_area; at += 64)
    __builtin_prefetch(cells_of(boards[index]).data + at);
}

Outcome simd(const Board& board, int max_rounds, Board* after) {
  prefetch_cells({&board, 1}, 0);
  return choose_path_and_play(cells_of(board), max_rounds, after);
}

/// A callback for `try_palette` that solves boards two at a time. It stops at one that is too large
/// or that the coding cannot hold. Its members then have the boards and outcomes still to do.
struct PlayInPairs {
  std::span<const Board> boards;
  Outcome* outcomes;

  template <class Coding>
  HWY_NOINLINE bool operator()(Coding coding) {
    using Game = Lanes<Coding::planes, simd_max_side>;
    for (; boards.size() >= 2; boards = boards.subspan(2)) {
      if (std::max(longer_side(boards[0]), longer_side(boards[1])) > simd_max_side) return false;
      for (const std::size_t ahead : {4, 5}) prefetch_cells(boards, ahead);
      Game first(boards[0].size());
      Game second(boards[1].size());
      if (!first.pack(cells_of(boards[0]), coding) || !second.pack(cells_of(boards[1]), coding))
        return false;
      for (const Outcome outcome : Game::play_both(first, second)) *outcomes++ = outcome;
    }
    return true;
  }
};

// Two boards at once are faster only with 512 bits. Test builds do it too, so any CPU can test it.
#if defined(FRIENDS4_QUICK_BUILD) && (FRIENDS4_HAS_AVX2 || HWY_TARGETS == HWY_STATIC_TARGET)
constexpr bool plays_two_at_once = true;
#else
constexpr bool plays_two_at_once = FRIENDS4_WIDE;
#endif

/// Solves a batch in runs. Neighbouring boards tend to share their letters, so a run guesses them
/// once, plays in pairs for as long as that guess holds, and solves the rest one by one.
void solve_each(std::span<const Board> boards, Outcome* outcomes) {
  constexpr std::size_t run_length = 128;  // A wrong guess stops the pairs only within its run.
  for (std::size_t first = 0; first < boards.size(); first += run_length) {
    PlayInPairs unsolved{boards.subspan(first, std::min(run_length, boards.size() - first)),
                         outcomes + first};
    const Cells sample = cells_of(boards[first]);
    const ColourSet colours = colours_in(sample.data);
    if constexpr (plays_two_at_once) {
      // Pairs play on bit planes, so they suit only boards that are likely to have many squares.
      if (sample.size.area() >= large_area || std::popcount(colours) <= 4)
        try_palette<8>(colours, unsolved);
    }
    for (; !unsolved.boards.empty(); unsolved.boards = unsolved.boards.subspan(1)) {
      prefetch_cells(unsolved.boards, 4);
      const Board& board = unsolved.boards[0];
      // With many colours, skip the guess of a coding that `play_auto` would make for each board.
      *unsolved.outcomes++ = std::popcount(colours) > 8 && longer_side(board) <= simd_max_side
                                 ? find_squares_and_play(cells_of(board), all_rounds, nullptr)
                                 : play_auto(board, all_rounds, nullptr);
    }
  }
}

/// Solves strings by first transposing them to cells. Returns `declined` unless all are capitals.
HWY_NOINLINE int solve_by_columns(const std::string* rows, Size size) {
  std::array<Cell, Size{simd_max_side, simd_max_side}.area() + Board::slack> cells;
  std::fill_n(&cells[size.area()], Board::slack, 0);
  if (!from_rows(rows, size, cells.data())) return declined;
  return choose_path_and_play({cells.data(), size}, all_rounds, nullptr).removed;
}

#if FRIENDS4_HAS_AVX2
/// Solves strings with a vector per row, in the cheapest coding that fits. It declines bad rows.
HWY_INLINE int solve_by_rows(const std::string* text, Size size) {
  for (int row = 2; row < size.rows; row += 2) __builtin_prefetch(text + row);  // 2 per cache line.
  Rows rows;
  const ColourSet colours = Rows::sampled_colours(text, size.columns);
  const bool find_squares = std::popcount(colours) > few_colours;  // Then there may be none at all.
  if (!(find_squares ? rows.load<true>(text, size) : rows.load<false>(text, size))) return declined;
  if (find_squares && rows.marked_pairs() == 0) return 0;
#if !FRIENDS4_WIDE
  if (rows.all_colours_below(2)) return rows.play(size, LowBits<1>());
  if (rows.all_colours_below(4)) return rows.play(size, LowBits<2>());
  if (rows.all_colours_below(8)) return rows.play(size, LowBits<3>());
#endif
  int removed = declined;
  const auto play_in = [&](const auto& coding)
                           HWY_ATTR { return (removed = rows.play(size, coding)) != declined; };
  if (try_palette<few_colours>(colours, play_in)) return removed;
  // Even five planes are cheaper than transposing, unless only one pair of columns has squares.
  if (std::has_single_bit(rows.marked_pairs())) return solve_by_columns(text, size);
  return rows.play(size, AnyColours());
}
#endif

/// The fast path of `solution`. It declines unless it gets m rows of n capitals, up to 32x32.
int solve_strings(int m, int n, const std::vector<std::string>& rows) {
  if (std::min(m, n) < 1 || std::max(m, n) > simd_max_side || std::ssize(rows) != m)
    return declined;
  const auto has_width = [n](const std::string& row) { return std::ssize(row) == n; };
#if FRIENDS4_HAS_AVX2
  // `solve_by_rows` loads 16 letters at a time, and samples two rows before it checks any length.
  if (m > 1 && n >= 16 && n < 32 && has_width(rows[0]) && has_width(rows[1]))
    return solve_by_rows(rows.data(), {m, n});
#endif
  return std::ranges::all_of(rows, has_width) ? solve_by_columns(rows.data(), {m, n}) : declined;
}

RowsBuild rows_build() {
  return {hwy::TargetName(HWY_TARGET), from_rows, from_text, to_text, solve_strings, solve_each};
}

}  // namespace
}  // namespace friends4::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace friends4 {

FRIENDS4_EXPORT_KERNEL(simd)
HWY_EXPORT(rows_build);

const RowsBuild& best_rows_build() {
  static const RowsBuild best = entry_for(HWY_DISPATCH_TABLE(rows_build))();
  return best;
}

std::vector<RowsBuild> rows_builds() {
  std::vector<RowsBuild> builds;
  for (const auto target : usable_targets())
    builds.push_back(entry_for(HWY_DISPATCH_TABLE(rows_build), target)());
  return builds;
}

}  // namespace friends4
#endif
