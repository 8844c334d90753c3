#include "stopwatch.hpp"

#include <numeric>

#include "bench/stats/statistics.hpp"
#include "core/support/mapped.hpp"
#include "core/support/meters/heap.hpp"
#include "core/support/process/process.hpp"

namespace friends4::bench {
namespace {

using support::Clock;

constexpr int readings_to_trust = 3;
constexpr float longest_tick_ns = 10;  // AMD's clock has such steps.
constexpr float long_board_ns = 2e8;   // No interrupt lasts so long.

float nanoseconds_since(Clock::time_point start) {
  return std::chrono::duration<float, std::nano>(Clock::now() - start).count();
}

/// Sorting new numbers mispredicts about 100,000 branches, which evicts what the predictor knew.
void make_predictor_forget(std::mt19937& random) {
  std::vector<std::mt19937::result_type> numbers(1 << 14);
  std::ranges::generate(numbers, std::ref(random));
  std::ranges::sort(numbers);
  benchmark::DoNotOptimize(numbers.front());
}

/// So that a board's time tells of its content, and not of where it lies in memory.
void bring_into_cache(const Track& track, std::size_t index) {
  const auto read = [](const auto& bytes) {
    benchmark::DoNotOptimize(std::ranges::count(bytes, 0));
  };
  read(track.pool[index].cells());
  if (!track.rows.empty()) std::ranges::for_each(track.rows[index], read);
}

}  // namespace

void Stopwatch::Readings::add(float nanoseconds) {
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

Stopwatch::Stopwatch(const Track& track, const Solver& contender, std::size_t count,
                     std::function<void()> still_working)
    : track_(&track),
      contender_(&contender),
      still_working_(std::move(still_working)),
      readings_(count) {}

Memory Stopwatch::first_pass() {
  Memory memory;
  const auto boards = static_cast<double>(readings_.size());
  time_boards(0, readings_.size(), &memory);
  memory.allocations /= boards;
  memory.bytes /= boards;
  time_the_clock();
  return memory;
}

// From a new place each time, so that no board is always the one that meets cold code.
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
  std::vector<std::size_t> order = fastest_first();
  // More turns than one board needs, since a board that turns out fast makes room for the next.
  for (int turn = 0; turn < 2 * readings_to_trust; ++turn) {
    std::vector<std::size_t> doubtful;
    for (const std::size_t index : std::span(order).last(order.size() / 100 + 1)) {
      const Readings& board = readings_[index];
      if (board.count < readings_to_trust && board.typical() < long_board_ns)
        doubtful.push_back(index);
    }
    if (doubtful.empty()) break;
    make_predictor_forget(random_);
    for (const std::size_t index : doubtful) time_boards(index, index + 1);
    order = fastest_first();
  }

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

// In each pass, since the clock's cost changes with the machine's load as a board's does.
void Stopwatch::time_the_clock() {
  for (Readings& nothing : of_nothing_) nothing.add(nanoseconds_since(Clock::now()));
}

double Stopwatch::nanoseconds_to_read_clock() const {
  std::vector<double> costs(of_nothing_.size());
  std::ranges::transform(of_nothing_, costs.begin(), &Readings::typical);
  return trimmed_mean_interval(costs, 0.05).value;
}

void Stopwatch::time_board(std::size_t index, auto solve_board, Memory* total) {
  bring_into_cache(*track_, index);
  Friends4HeapCounts& heap = friends4_heap_counts;
  heap = {};
  heap.watching = heap.counting = total != nullptr;
  const auto start = Clock::now();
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

std::vector<std::size_t> Stopwatch::fastest_first() const {
  std::vector<std::size_t> order(readings_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t index) { return readings_[index].typical(); });
  return order;
}

}  // namespace friends4::bench
