// Times single boards. docs/representations.md gives the method.
#pragma once

#include <cmath>
#include <random>

#include "track.hpp"

namespace friends4::bench {

/// The times of one board. Noise only adds time, so only the readings near the least are averaged.
/// Their mean is finer than the clock's tick.
struct Readings {
  float least = INFINITY;
  float sum_near_least = 0;
  int near_least = 0;
  int count = 0;

  [[nodiscard]] float typical() const { return sum_near_least / static_cast<float>(near_least); }
  void add(float nanoseconds);
};

/// Plays each board alone, and checks its answer.
class Stopwatch {
 public:
  Stopwatch(const Track& track, const Solver& contender, std::function<void()> still_working)
      : track_(&track), contender_(&contender), still_working_(std::move(still_working)) {}

  /// Times each board once, and counts its use of the heap, which no later pass changes.
  Memory first_pass();
  void further_pass();

  [[nodiscard]] double seconds_for_pass() const;
  [[nodiscard]] double seconds_for_board() const;
  Tail tail();

 private:
  void time_the_clock();
  [[nodiscard]] double nanoseconds_to_read_clock() const;
  /// These count the heap only if there is a `total` to add it to.
  void time_board(std::size_t index, auto solve_board, Memory* total);
  void time_boards(std::size_t index, std::size_t end, Memory* total = nullptr);
  std::vector<std::size_t> confirmed_fastest_first();

  const Track* track_;
  const Solver* contender_;
  std::function<void()> still_working_;
  std::vector<Readings> readings_ = std::vector<Readings>(track_->boards_for_stopwatch);
  std::array<Readings, 100> clock_readings_;
  std::mt19937 random_{1};
};

}  // namespace friends4::bench
