// Times single boards. docs/representations.md gives the method.
#pragma once

#include <cmath>
#include <random>

#include "prepared_pool.hpp"

namespace friends4::bench {

/// Repeated timings of one board, in nanoseconds. Noise only adds time, so only the readings near
/// the fastest are averaged. Their mean is more precise than one tick of the clock.
struct Readings {
  float fastest = INFINITY;
  float near_sum = 0;  ///< The sum of the readings near the fastest.
  int near_count = 0;
  int count = 0;

  [[nodiscard]] float typical() const { return near_sum / static_cast<float>(near_count); }
  void add(float nanoseconds);
};

/// Times one contender on each board alone, and checks its answers. A pass takes each board once.
class Stopwatch {
 public:
  Stopwatch(const PreparedPool& pool, const Solver& contender, std::function<void()> show_progress)
      : pool_(&pool), contender_(&contender), show_progress_(std::move(show_progress)) {}

  Memory first_pass();  ///< Only this pass counts the use of the heap.
  void further_pass();

  [[nodiscard]] double seconds_per_pass() const;
  [[nodiscard]] double mean_seconds_per_board() const;
  SingleBoardTimes summarise();

 private:
  void measure_clock_cost();
  [[nodiscard]] double clock_cost_ns() const;
  void time_board(std::size_t index, auto solve_board, Memory* heap_total);
  void time_boards(std::size_t begin, std::size_t end, Memory* heap_total = nullptr);
  std::vector<std::size_t> sort_boards_and_retime_slowest();

  const PreparedPool* pool_;
  const Solver* contender_;
  std::function<void()> show_progress_;
  std::vector<Readings> readings_ = std::vector<Readings>(pool_->boards_for_stopwatch);
  std::array<Readings, 100> clock_readings_;
  std::mt19937 random_{1};
};

}  // namespace friends4::bench
