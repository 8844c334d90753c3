#include "stopwatch.hpp"

#include <numeric>

#include "bench/stats/statistics.hpp"
#include "core/support/meters/heap.hpp"
#include "core/support/process/process.hpp"

namespace friends4::bench {
namespace {

constexpr float long_board_ns = 2e8;  // No interrupt lasts so long.

float nanoseconds_since(support::Clock::time_point start) {
  return std::chrono::duration<float, std::nano>(support::Clock::now() - start).count();
}

/// Sorting new numbers mispredicts about 100,000 branches, which evicts what the predictor knew.
void make_predictor_forget(std::mt19937& random) {
  std::vector<std::mt19937::result_type> numbers(1 << 14);
  std::ranges::generate(numbers, std::ref(random));
  std::ranges::sort(numbers);
  benchmark::DoNotOptimize(numbers.front());
}

}  // namespace

void Readings::add(float nanoseconds) {
  constexpr float longest_tick_ns = 10;  // AMD's clock has steps of this size.
  ++count;
  least = std::min(least, nanoseconds);
  const float farthest = 1.1F * least + 2 * longest_tick_ns;
  if (near_least > 0 && typical() > farthest) {
    sum_near_least = 0;
    near_least = 0;
  }
  if (nanoseconds > farthest) return;
  sum_near_least += nanoseconds;
  ++near_least;
}

Memory Stopwatch::first_pass() {
  Memory memory;
  time_boards(0, readings_.size(), &memory);
  memory.allocations /= static_cast<double>(readings_.size());
  memory.bytes /= static_cast<double>(readings_.size());
  time_the_clock();
  return memory;
}

// Starts from a new board each time, so that no board is always the one that meets cold code.
void Stopwatch::further_pass() {
  make_predictor_forget(random_);
  const std::size_t start = random_() % readings_.size();
  time_boards(start, readings_.size());
  time_the_clock();
  time_boards(0, start);
}

double Stopwatch::seconds_for_pass() const {
  double nanoseconds = 0;
  for (const Readings& board : readings_) nanoseconds += board.typical();
  return nanoseconds / 1e9;
}

double Stopwatch::seconds_for_board() const {
  const double with_clock = 1e9 * seconds_for_pass() / static_cast<double>(readings_.size());
  return std::max(with_clock - nanoseconds_to_read_clock(), 1.0) / 1e9;
}

Tail Stopwatch::tail() {
  const std::vector<std::size_t> order = confirmed_fastest_first();
  const double clock_cost = nanoseconds_to_read_clock();
  const std::vector<double> times = mapped(order, [&](std::size_t index) {
    return std::max(readings_[index].typical() - clock_cost, 1.0);
  });
  Tail tail{.mean = std::min(mean(times), times.back()), .slowest_board = order.back()};
  for (std::size_t percent = 1; percent <= tail.percentiles.size(); ++percent) {
    const std::size_t rank = (percent * order.size() + 99) / 100;
    tail.percentiles[percent - 1] = times[rank - 1];
  }
  return tail;
}

// Each pass does this, since the clock's cost changes with the machine's load as a board's does.
void Stopwatch::time_the_clock() {
  for (Readings& clock : clock_readings_) clock.add(nanoseconds_since(support::Clock::now()));
}

double Stopwatch::nanoseconds_to_read_clock() const {
  const auto cost = [](const Readings& clock) -> double { return clock.typical(); };
  return trimmed_mean_interval(mapped(clock_readings_, cost), 0.05).value;
}

void Stopwatch::time_board(std::size_t index, auto solve_board, Memory* total) {
  track_->bring_into_cache(index);
  Friends4HeapCounts& heap = friends4_heap_counts;
  heap = {};
  heap.watching = heap.counting = total != nullptr;
  const auto start = support::Clock::now();
  const long removed = solve_board(index);
  const float nanoseconds = nanoseconds_since(start);
  heap.watching = false;

  track_->require_agreement(*contender_, index, removed);
  readings_[index].add(nanoseconds);
  if (nanoseconds > long_board_ns / 10) still_working_();
  if (total == nullptr) return;
  total->allocations += static_cast<double>(heap.allocations);
  total->bytes += static_cast<double>(heap.bytes);
  total->peak_bytes = std::max(total->peak_bytes, heap.peak);
}

void Stopwatch::time_boards(std::size_t index, std::size_t end, Memory* total) {
  constexpr std::size_t most_at_a_time = 256;
  while (index < end) {
    const std::size_t stop = std::min(index + most_at_a_time, end);
    track_->with_solver(*contender_, index, stop - index, [&](auto solve_board) {
      for (; index < stop; ++index) time_board(index, solve_board, total);
    });
    still_working_();
  }
}

// Sorts the boards by time. The slowest 1% are timed again if they have few readings, so that an
// interrupt does not pass for a slow board.
std::vector<std::size_t> Stopwatch::confirmed_fastest_first() {
  constexpr int readings_to_trust = 3;
  std::vector<std::size_t> order(readings_.size());
  for (int turn = 0;; ++turn) {
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t index) { return readings_[index].typical(); });
    std::vector<std::size_t> doubtful;
    for (const std::size_t index : std::span(order).last(order.size() / 100 + 1)) {
      const Readings& board = readings_[index];
      if (board.count < readings_to_trust && board.typical() < long_board_ns)
        doubtful.push_back(index);
    }
    // There are spare turns, since a board that turns out fast makes room for the next.
    if (doubtful.empty() || turn == 2 * readings_to_trust) return order;
    make_predictor_forget(random_);
    for (const std::size_t index : doubtful) time_boards(index, index + 1);
  }
}

}  // namespace friends4::bench
