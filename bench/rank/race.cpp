#include "race.hpp"

#include <fmt/format.h>

#include <cmath>
#include <random>

#include "bench/report/figures.hpp"
#include "core/support/process/process.hpp"
#include "meters.hpp"
#include "stopwatch.hpp"

namespace friends4::bench {
namespace {

using support::Clock;

// Long enough to warm the caches and hide the clock; short enough for neighbours to share noise.
constexpr double slice_seconds = 0.002;
constexpr int fewest_passes = 12;
constexpr double most_stopwatch_passes = 24;
constexpr double hopeless_seconds = 60;

double seconds_since(Clock::time_point start) {
  return support::Seconds(Clock::now() - start).count();
}

/// When a contender is timed, and on which boards.
struct Schedule {
  const Contender* contender;
  Timing timing;
  std::optional<Stopwatch> stopwatch = {};  // None for a contender that is not ranked.
  int stopwatch_passes = 0;                 // After the first.
  std::int64_t boards_in_slice = 0;
  double slice_cost = 0;
  double allowance = 0;  // For all its slices.
  std::size_t next_board = 0;
};

std::string why_unranked(const Track& track, const Representation& contender) {
  for (const Board& board : track.pool) {
    if (!contender.fits(board.size())) return "takes up to " + to_text(contender.max_size);
  }
  // A grid needs a day for the deepest board, which a few of its rounds are enough to show.
  constexpr int long_cascade = 1000;
  const auto longest = std::ranges::max_element(track.rounds);
  if (*longest < long_cascade) return {};
  const auto seconds_for = [&](int rounds) {
    const auto start = Clock::now();
    contender.kernel(track.pool[longest - track.rounds.begin()], rounds, nullptr);
    return seconds_since(start);
  };
  const double first_round = seconds_for(1);
  for (int rounds = 8; rounds < *longest; rounds *= 4) {
    const double later_rounds = seconds_for(1 + rounds) - first_round;
    if (later_rounds < 0.2) continue;
    const double projected = later_rounds * *longest / rounds;
    if (projected < hopeless_seconds) break;
    return fmt::format("would need about {} a board", duration_text(projected * 1e9));
  }
  return {};
}

/// All of them, unless they are alike and a grid would need many seconds. No clock decides that, so
/// that the counts are the same in every run.
std::size_t boards_to_count(const Track& track, const RacePlan& plan) {
  constexpr std::size_t most_cell_visits = std::size_t{1} << 30;
  if (!plan.uniform_boards) return track.pool.size();
  std::size_t count = 0;
  for (std::size_t visits = 0; count < track.pool.size() && visits < most_cell_visits; ++count)
    visits += track.pool[count].size().area() * (track.rounds[count] + 1);
  return count;
}

/// Counts the contender's heap, which also checks it and shows how much time it needs.
Schedule enter(const Track& track, const Contender& contender, Stopwatch stopwatch, double share,
               double slice) {
  Schedule schedule{&contender, {contender.name}};
  if (contender.representation != nullptr)
    schedule.timing.why_unranked = why_unranked(track, *contender.representation);
  if (!schedule.timing.why_unranked.empty()) return schedule;

  schedule.timing.memory = stopwatch.first_pass();
  schedule.stopwatch_passes =
      static_cast<int>(std::min(share / 2 / stopwatch.seconds_for_pass(), most_stopwatch_passes));
  const double each = stopwatch.seconds_for_board();
  schedule.stopwatch = std::move(stopwatch);

  const auto pool_size = std::ssize(track.pool);
  const std::int64_t wanted = std::llround(std::ceil(slice / each));
  schedule.boards_in_slice =
      wanted > pool_size / 2 ? (wanted + pool_size - 1) / pool_size * pool_size : wanted;
  schedule.slice_cost = each * static_cast<double>(schedule.boards_in_slice);
  // Enough for an interval, if 2 s will buy one.
  schedule.allowance = std::max(share, std::min(fewest_passes * schedule.slice_cost, 2.0));
  return schedule;
}

void run_slice(const Track& track, const CpuEvents& events, Schedule& schedule, int pass) {
  const Contender& contender = *schedule.contender;
  const std::int64_t boards = schedule.boards_in_slice;
  std::int64_t removed = 0;
  double nanoseconds = 0;
  std::map<std::string, double> before;
  std::map<std::string, double> after;
  track.with_solver(contender, schedule.next_board, boards, [&](auto solve_board) {
    nanoseconds = time_slice(boards, [&](benchmark::State& state) {
      before = events.so_far();
      removed = time_boards(state, schedule.next_board, track.pool.size(), solve_board);
      after = events.so_far();
    });
  });

  if (removed != expected_sum(track.answers, schedule.next_board, boards)) {
    track.with_solver(contender, 0, track.pool.size(), [&](auto solve_board) {
      for (std::size_t index = 0; index < track.pool.size(); ++index)
        track.require_agreement(contender, index, solve_board(index));
    });
    throw support::Finding(contender.name + " gave a wrong answer while it was timed");
  }
  schedule.timing.ns_per_board[pass] = nanoseconds;
  for (const auto& [name, count] : after)
    schedule.timing.events[name].push_back((count - before[name]) / static_cast<double>(boards));
  schedule.next_board = (schedule.next_board + boards) % track.pool.size();
}

}  // namespace

std::vector<Timing> race(std::span<const Contender> contenders, std::span<const Board> pool,
                         const RacePlan& plan) {
  const Track track(pool, plan.from_rows);
  // For each contender's slices. Its single boards get up to half as much.
  const double share = plan.seconds / 1.5 / static_cast<double>(contenders.size());
  const double slice = plan.uniform_boards ? slice_seconds : std::max(slice_seconds, share / 16);
  double done = 0;
  const std::size_t count = boards_to_count(track, plan);
  std::vector<Schedule> schedules;
  for (const Contender& contender : contenders) {
    Stopwatch stopwatch(track, contender, count, [&] { plan.progress(done); });
    schedules.push_back(enter(track, contender, std::move(stopwatch), share, slice));
  }

  std::vector<Schedule*> order;
  for (Schedule& schedule : schedules) {
    if (schedule.stopwatch) order.push_back(&schedule);
  }
  const CpuEvents events;
  const int passes = std::max(static_cast<int>(share / slice), fewest_passes);
  std::mt19937 random(1);  // The order need only be unrelated to the noise.
  for (int pass = 0; pass < passes; ++pass) {
    std::shuffle(order.begin(), order.end(), random);
    for (Schedule* schedule : order) {
      // One with long slices sits passes out, evenly.
      const bool short_slices = schedule->slice_cost < 2.5 * slice;
      const auto slices = static_cast<double>(schedule->timing.ns_per_board.size());
      if (short_slices || slices * schedule->slice_cost <= schedule->allowance * pass / passes)
        run_slice(track, events, *schedule, pass);
      // Spread over the race too, so that every contender's tail meets the same noise.
      const int wanted = schedule->stopwatch_passes;
      for (int due = wanted * pass / passes; due < wanted * (pass + 1) / passes; ++due)
        schedule->stopwatch->further_pass();
    }
    done = static_cast<double>(pass + 1) / passes;
    plan.progress(done);
  }
  for (Schedule* schedule : order) schedule->timing.tail = schedule->stopwatch->tail();

  std::vector<Timing> timings;
  timings.reserve(schedules.size());
  for (Schedule& schedule : schedules) timings.push_back(std::move(schedule.timing));
  return timings;
}

}  // namespace friends4::bench
