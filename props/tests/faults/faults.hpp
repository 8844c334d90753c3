// Switches for the faults that plant.cmake puts into copies of the real kernels.
#pragma once

#include <friends4/board.hpp>

#include <chrono>
#include <cstdlib>
#include <thread>

namespace friends4::planted {

enum Fault : long {
  // Wrong answers of `grid`. The first eight were seen in public solutions.
  top_cell_not_cleared = 1 << 0,
  letter_as_empty_marker = 1 << 1,
  m_and_n_swapped = 1 << 2,
  erasing_while_scanning = 1 << 3,
  overlaps_counted_twice = 1 << 4,
  falls_one_step = 1 << 5,
  empty_cells_match = 1 << 6,
  last_column_skipped = 1 << 7,
  wrap_to_next_column = 1 << 8,
  rounds_capped = 1 << 9,
  seam_above_row_16 = 1 << 10,
  // Wrong answers of `bitplanes`.
  fifth_bit_lost = 1 << 11,
  neighbours_not_rechecked = 1 << 12,
  carry_between_words_lost = 1 << 13,
  // In the lanes of `simd`, as `props --exhaustive` builds them.
  one_pattern_of_holes = 1 << 14,
  // In `grid`, on ABA/BAB alone.
  one_small_board = 1 << 15,
  // Misdeeds of `grid`, each on boards of its own height and of three columns or more.
  race_at_3_rows = 1 << 16,
  leak_at_4_rows = 1 << 17,
  overflow_at_5_rows = 1 << 18,
  slow_at_6_rows = 1 << 19,
  hang_at_7_rows = 1 << 20,
  greed_at_8_rows = 1 << 21,
  overflow_beyond_512x32 = 1 << 22,
  // In `grid`, a wrong count.
  counter_wraps_at_256 = 1 << 23,
  // In the batches of `simd`.
  second_of_pair_unchecked = 1 << 24,
};

inline long faults = [] {
  const char* const sum = std::getenv("FRIENDS4_FAULTS");
  return sum != nullptr ? std::atol(sum) : 0;
}();

inline bool has(Fault fault) { return (faults & fault) != 0; }

inline void misbehave(const Board& board) {
  static volatile int calls = 0;
  [[maybe_unused]] static char* volatile latest = nullptr;
  const auto is_due = [&](Fault fault, int rows) {
    return has(fault) && board.rows() == rows && board.columns() >= 3;
  };
  if (is_due(race_at_3_rows, 3)) calls = calls + 1;
  if (is_due(leak_at_4_rows, 4)) latest = new char[8];
  if (is_due(overflow_at_5_rows, 5) ||
      (has(overflow_beyond_512x32) && board.rows() > 512 && board.columns() > 32))
    calls = board.cells().data()[board.size().area() + Board::slack];
  if (is_due(slow_at_6_rows, 6)) std::this_thread::sleep_for(std::chrono::milliseconds(1200));
  while (is_due(hang_at_7_rows, 7)) calls = 0;
  if (is_due(greed_at_8_rows, 8)) latest = new char[std::size_t{3} << 30];
}

}  // namespace friends4::planted
