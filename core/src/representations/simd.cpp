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
#if FRIENDS4_WHOLE_STRIPS
#include "core/src/representations/simd/rows-inl.hpp"
#endif

// Each path is a function of its own, so that the short ones do not pay for the long ones' frames.

/// Plays on bit planes. If the guessed coding lacks a colour, it starts again with `AnyColours`.
template <int Width, class Coding>
HWY_NOINLINE Outcome on_planes(Cells board, int max_rounds, Board* after, Coding coding) {
  Lanes<Coding::planes, Width> game(board.size);
  if (!game.pack(board, coding)) return on_planes<Width>(board, max_rounds, after, AnyColours());
  const Outcome outcome = game.play(max_rounds);
  if (after != nullptr) game.unpack(board.size, coding, *after);
  return outcome;
}

struct LanesAttempt {
  Cells board;
  int max_rounds;
  Board* after;
  Outcome outcome;

  HWY_INLINE bool operator()(const auto& coding) {
    outcome = board.size.columns <= 8 ? on_planes<8>(board, max_rounds, after, coding)
                                      : on_planes<simd_max_side>(board, max_rounds, after, coding);
    return true;
  }
};

HWY_NOINLINE Outcome with_many_squares(Cells board, int max_rounds, Board* after) {
  LanesAttempt lanes{board, max_rounds, after, {}};
  if (!try_few_colours(board, lanes)) lanes(AnyColours());
  return lanes.outcome;
}

HWY_NOINLINE Outcome with_few_squares(Cells board, int max_rounds, Board* after,
                                      ColumnBits marked) {
  return Sparse(board, marked).play(max_rounds, after);
}

// With squares in more pairs of columns than this, planes repay their conversion.
constexpr int most_sparse_pairs = 5;

HWY_INLINE Outcome with_first_look(Cells board, int max_rounds, Board* after) {
  const ColumnBits marked = pairs_with_squares(board);
  if (marked == 0 && after == nullptr) return {};
  return std::popcount(marked) <= most_sparse_pairs
             ? with_few_squares(board, max_rounds, after, marked)
             : with_many_squares(board, max_rounds, after);
}

// On a smaller board, eight colours mostly leave no square, and a first look costs little.
constexpr std::size_t large_area = 640;
constexpr int few_colours = FRIENDS4_WIDE ? 8 : 4;

/// Plays on planes at once if the first cells have few colours, since that means many squares.
/// Returns false, with nothing played, for any other board.
HWY_INLINE bool try_without_look(Cells board, LanesAttempt& lanes) {
  if (board.size.area() < large_area) return try_low_bits<2>(board, lanes);
  if (!FRIENDS4_WIDE && try_low_bits<2>(board, lanes)) return true;
  const ColourSet colours = colours_in<8 * few_colours>(board.data);
  // Eight colours change too little to repay the way back from planes to a board.
  if (FRIENDS4_WIDE && lanes.after != nullptr && std::popcount(colours) == 8) return false;
  return try_palette<few_colours>(colours, lanes);
}

HWY_INLINE Outcome play_cells(Cells board, int max_rounds, Board* after) {
  LanesAttempt lanes{board, max_rounds, after, {}};
  return try_without_look(board, lanes) ? lanes.outcome : with_first_look(board, max_rounds, after);
}

/// Prefetches a large board's cells. Plain loads would miss the cache one after another.
HWY_INLINE void fetch_cells(std::span<const Board> boards, std::size_t index) {
  if (boards.size() <= index || boards[index].size().area() < large_area) return;
  FRIENDS4_UNROLL(11)
  for (std::size_t at = 0; at <= large_area; at += 64)
    __builtin_prefetch(cells_of(boards[index]).data + at);
}

Outcome simd(const Board& board, int max_rounds, Board* after) {
  fetch_cells({&board, 1}, 0);
  return play_cells(cells_of(board), max_rounds, after);
}

/// Solves boards two at a time, up to the first that is too large or that the coding cannot hold.
struct PairsAttempt {
  std::span<const Board> boards;
  Outcome* outcomes;

  template <class Coding>
  HWY_NOINLINE bool operator()(Coding coding) {
    using Game = Lanes<Coding::planes, simd_max_side>;
    for (; boards.size() >= 2; boards = boards.subspan(2)) {
      if (std::max(longer_side(boards[0]), longer_side(boards[1])) > simd_max_side) return false;
      for (const std::size_t ahead : {4, 5}) fetch_cells(boards, ahead);
      Game first(boards[0].size());
      Game second(boards[1].size());
      if (!first.pack(cells_of(boards[0]), coding) || !second.pack(cells_of(boards[1]), coding))
        return false;
      for (const Outcome outcome : Game::play_both(first, second)) *outcomes++ = outcome;
    }
    return true;
  }
};

// Narrower vectors are busy enough with one board. Checks play pairs there too, or a CPU without
// 512 bits could never try that code.
#if defined(FRIENDS4_QUICK_BUILD) && (FRIENDS4_WHOLE_STRIPS || HWY_TARGETS == HWY_STATIC_TARGET)
constexpr bool plays_pairs = true;
#else
constexpr bool plays_pairs = FRIENDS4_WIDE;
#endif

/// Solves a batch in runs. Each run guesses its colours once, plays in pairs for as long as that
/// guess holds, and solves the rest one by one.
void simd_each(std::span<const Board> boards, Outcome* outcomes) {
  constexpr std::size_t run = 128;  // So that one odd board stops the pairs only briefly.
  for (std::size_t first = 0; first < boards.size(); first += run) {
    // `rest` moves past the boards that it solves.
    PairsAttempt rest{boards.subspan(first, std::min(run, boards.size() - first)),
                      outcomes + first};
    // Boards that come together tend to have the same letters, so one guess serves for all.
    const Cells sample = cells_of(boards[first]);
    const ColourSet colours = colours_in(sample.data);
    if constexpr (plays_pairs) {
      if (sample.size.area() >= large_area || std::popcount(colours) <= 4)
        try_palette<8>(colours, rest);
    }
    for (; !rest.boards.empty(); rest.boards = rest.boards.subspan(1)) {
      fetch_cells(rest.boards, 4);
      const Board& board = rest.boards[0];
      *rest.outcomes++ = std::popcount(colours) > 8 && longer_side(board) <= simd_max_side
                             ? with_first_look(cells_of(board), all_rounds, nullptr)
                             : play_auto(board, all_rounds, nullptr);
    }
  }
}

/// `solution` by way of cells on the stack. Returns `declined` unless every cell is a letter.
HWY_NOINLINE int by_columns(const std::string* rows, Size size) {
  std::array<Cell, Size{simd_max_side, simd_max_side}.area() + Board::slack> cells;
  std::fill_n(&cells[size.area()], Board::slack, 0);
  if (!from_rows(rows, size, cells.data())) return declined;
  return play_cells({cells.data(), size}, all_rounds, nullptr).removed;
}

#if FRIENDS4_WHOLE_STRIPS
/// `solution` straight from the strings, with a vector for each row, and the fewest planes that do.
HWY_INLINE int by_rows(const std::string* text, Size size) {
  // Two std::string objects fill a cache line.
  for (int row = 2; row < size.rows; row += 2) __builtin_prefetch(text + row);
  Rows rows;
  const ColourSet colours = Rows::sampled_colours(text, size.columns);
  const bool look = std::popcount(colours) > few_colours;
  if (!(look ? rows.load<true>(text, size) : rows.load<false>(text, size))) return declined;
  if (look && rows.marked() == 0) return 0;
#if !FRIENDS4_WIDE
  if (rows.has_colours_below(2)) return rows.play(size, LowBits<1>());
  if (rows.has_colours_below(4)) return rows.play(size, LowBits<2>());
  if (rows.has_colours_below(8)) return rows.play(size, LowBits<3>());
#endif
  int removed = declined;
  const auto attempt = [&](const auto& coding)
                           HWY_ATTR { return (removed = rows.play(size, coding)) != declined; };
  if (try_palette<few_colours>(colours, attempt)) return removed;
  // From rows, even five planes come cheaper than columns, unless a square stands alone.
  if (std::has_single_bit(rows.marked())) return by_columns(text, size);
  return rows.play(size, AnyColours());
}
#endif

int simd_rows(int m, int n, const std::vector<std::string>& rows) {
  if (std::min(m, n) < 1 || std::max(m, n) > simd_max_side || std::ssize(rows) != m)
    return declined;
  const auto is_whole = [n](const std::string& row) { return std::ssize(row) == n; };
#if FRIENDS4_WHOLE_STRIPS
  if (m > 1 && n >= 16 && n < 32 && is_whole(rows[0]) && is_whole(rows[1]))
    return by_rows(rows.data(), {m, n});
#endif
  return std::ranges::all_of(rows, is_whole) ? by_columns(rows.data(), {m, n}) : declined;
}

RowsBuild rows_build() {
  return {hwy::TargetName(HWY_TARGET), from_rows, from_text, to_text, simd_rows, simd_each};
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
