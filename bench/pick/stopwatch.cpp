#include "stopwatch.hpp"

#include <numeric>

#include "bench/stats/statistics.hpp"
#include "core/support/meters/heap.hpp"
#include "core/support/process/process.hpp"

namespace friends4::bench {
namespace {

constexpr float longest_interrupt_ns = 2e8;  // A longer reading is trusted at once.

float nanoseconds_since(support::Clock::time_point start) {
  return std::chrono::duration<float, std::nano>(support::Clock::now() - start).count();
}

/// Makes the CPU forget the boards' branches: sorting new numbers mispredicts about 100,000 others.
void flush_branch_predictor(std::mt19937& random) {
  std::vector<std::mt19937::result_type> numbers(1 << 14);
  std::ranges::generate(numbers, std::ref(random));
  std::ranges::sort(numbers);
  benchmark::DoNotOptimize(numbers.front());
}

}  // namespace

void Readings::add(float nanoseconds) {
  constexpr float longest_tick_ns = 10;  // AMD's clock has steps of this size.
  ++count;
  fastest = std::min(fastest, nanoseconds);
  const float near_limit = 1.1F * fastest + 2 * longest_tick_ns;
  // If this reading is far below the earlier ones, those were noise, so start the average again.
  if (near_count > 0 && typical() > near_limit) {
    near_sum = 0;
    near_count = 0;
  }
  if (nanoseconds > near_limit) return;
  near_sum += nanoseconds;
  ++near_count;
}

Memory Stopwatch::first_pass() {
  Memory memory;
  time_boards(0, readings_.size(), &memory);
  memory.allocations /= static_cast<double>(readings_.size());
  memory.bytes /= static_cast<double>(readings_.size());
  measure_clock_cost();
  return memory;
}

// Starts at a random board and wraps round, so that no board is always the one to meet cold code.
void Stopwatch::further_pass() {
  flush_branch_predictor(random_);
  const std::size_t start = random_() % readings_.size();
  time_boards(start, readings_.size());
  measure_clock_cost();
  time_boards(0, start);
}

double Stopwatch::seconds_per_pass() const {
  double nanoseconds = 0;
  for (const Readings& board : readings_) nanoseconds += board.typical();
  return nanoseconds / 1e9;
}

double Stopwatch::mean_seconds_per_board() const {
  const double mean_ns = 1e9 * seconds_per_pass() / static_cast<double>(readings_.size());
  return std::max(mean_ns - clock_cost_ns(), 1.0) / 1e9;  // Never 0 or negative.
}

// Returns the mean and the percentiles of the boards' times, less the cost of reading the clock.
SingleBoardTimes Stopwatch::summarise() {
  const std::vector<std::size_t> order = sort_boards_and_retime_slowest();
  const double clock_cost = clock_cost_ns();
  const std::vector<double> times = mapped(order, [&](std::size_t index) {
    return std::max(readings_[index].typical() - clock_cost, 1.0);
  });
  const double average = std::min(mean(times), times.back());  // Rounding could exceed the maximum.
  SingleBoardTimes summary{.mean = average, .slowest_board = order.back()};
  for (std::size_t percent = 1; percent <= summary.percentiles.size(); ++percent) {
    const std::size_t rank = (percent * order.size() + 99) / 100;  // Rounded up.
    summary.percentiles[percent - 1] = times[rank - 1];
  }
  return summary;
}

// Every pass calls this, since the cost of reading the clock changes with the machine's load.
void Stopwatch::measure_clock_cost() {
  for (Readings& clock : clock_readings_) clock.add(nanoseconds_since(support::Clock::now()));
}

double Stopwatch::clock_cost_ns() const {
  const auto cost = [](const Readings& clock) -> double { return clock.typical(); };
  return trimmed_mean_interval(mapped(clock_readings_, cost), /*alpha=*/0.05).value;
}

// Adds one reading for a board. Its use of the heap is added to `heap_total`, unless that is null.
void Stopwatch::time_board(std::size_t index, auto solve_board, Memory* heap_total) {
  pool_->bring_into_cache(index);
  Friends4HeapCounts& heap = friends4_heap_counts;
  heap = {};
  heap.watching = heap.counting = heap_total != nullptr;
  const auto start = support::Clock::now();
  const long removed = solve_board(index);
  const float nanoseconds = nanoseconds_since(start);
  heap.watching = false;

  pool_->require_right_answer(*contender_, index, removed);
  readings_[index].add(nanoseconds);
  if (nanoseconds > longest_interrupt_ns / 10) show_progress_();  // The board took over 20 ms.
  if (heap_total == nullptr) return;
  heap_total->allocations += static_cast<double>(heap.allocations);
  heap_total->bytes += static_cast<double>(heap.bytes);
  heap_total->peak_bytes = std::max(heap_total->peak_bytes, heap.peak);
}

// Times each board once. It goes in chunks to show progress, and since `with_solver` copies boards.
void Stopwatch::time_boards(std::size_t begin, std::size_t end, Memory* heap_total) {
  constexpr std::size_t chunk_size = 256;
  for (std::size_t index = begin; index < end;) {
    const std::size_t chunk_end = std::min(index + chunk_size, end);
    pool_->with_solver(*contender_, index, chunk_end - index, [&](auto solve_board) {
      for (; index < chunk_end; ++index) time_board(index, solve_board, heap_total);
    });
    show_progress_();
  }
}

// Returns the boards' indices, fastest first. The slowest 1% are timed again if they have few
// readings, so that an interrupt is not mistaken for a slow board.
std::vector<std::size_t> Stopwatch::sort_boards_and_retime_slowest() {
  constexpr int readings_to_trust = 3;
  std::vector<std::size_t> order(readings_.size());
  for (int attempt = 0;; ++attempt) {
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t index) { return readings_[index].typical(); });
    std::vector<std::size_t> doubtful;
    for (const std::size_t index : std::span(order).last(order.size() / 100 + 1)) {
      const Readings& board = readings_[index];
      if (board.count < readings_to_trust && board.typical() < longest_interrupt_ns)
        doubtful.push_back(index);
    }
    // Allow extra attempts: when a board turns out fast, another one enters the slowest 1%.
    if (doubtful.empty() || attempt == 2 * readings_to_trust) return order;
    flush_branch_predictor(random_);
    for (const std::size_t index : doubtful) time_boards(index, index + 1);
  }
}

}  // namespace friends4::bench
