// The cost of single boards. docs/representations.md gives the method.
#pragma once

#include <array>
#include <cmath>
#include <random>

#include "track.hpp"

namespace friends4::bench {

/// Plays each of the first `count` boards alone, and checks its answer.
class Stopwatch {
 public:
  Stopwatch(const Track& track, const Solver& contender, std::size_t count,
            std::function<void()> still_working);

  /// Times each board once, and also counts what it asks of the heap, which no later pass changes.
  Memory first_pass();
  void further_pass();

  [[nodiscard]] double seconds_for_pass() const;
  [[nodiscard]] double seconds_for_board() const;

  /// Times the slowest boards again first, so that an interrupt does not pass for one of them.
  Tail tail();

 private:
  /// The times of one board. Noise only adds time, so those near the least count. Their mean is
  /// finer than the clock's tick.
  struct Readings {
    float least = INFINITY;
    float sum_near_least = 0;
    int near_least = 0;
    int count = 0;

    void add(float nanoseconds);
    [[nodiscard]] float typical() const { return sum_near_least / static_cast<float>(near_least); }
  };

  void time_the_clock();
  [[nodiscard]] double nanoseconds_to_read_clock() const;
  /// The heap is counted only if there is a `total` to add it to.
  void time_boards(std::size_t index, std::size_t end, Memory* total = nullptr);
  void time_board(std::size_t index, auto solve_board, Memory* total);
  [[nodiscard]] std::vector<std::size_t> fastest_first() const;

  const Track* track_;
  const Solver* contender_;
  std::function<void()> still_working_;
  std::vector<Readings> readings_;
  std::array<Readings, 100> of_nothing_;
  std::mt19937 random_{1};
};

}  // namespace friends4::bench
