#include "race.hpp"

#include <fmt/format.h>

#include <cmath>
#include <random>

#include "bench/figures.hpp"
#include "bench/timed_loop.hpp"
#include "core/support/drawing.hpp"
#include "core/support/ending.hpp"
#include "core/support/process/process.hpp"

namespace friends4::bench {
namespace {

using support::Clock;

// Long enough to warm the caches and hide the clock; short enough for neighbours to share noise.
constexpr double slice_seconds = 0.002;
constexpr int fewest_passes = 12;
constexpr double hopeless_seconds = 60;

double seconds_since(Clock::time_point start) {
  return support::Seconds(Clock::now() - start).count();
}

/// When a contender is timed, and on which boards.
struct Schedule {
  const Contender* contender;
  Timing timing;
  std::int64_t boards_in_slice = 0;  // None for a contender with an excuse.
  double slice_cost = 0;
  double spent = 0;
  std::size_t next_board = 0;
};

class SliceReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    ns_per_board = runs.front().GetAdjustedCPUTime();
  }

  double ns_per_board = 0;
};

class Race {
 public:
  explicit Race(std::span<const Board> pool) : pool_(pool) {
    for (const Board& board : pool) {
      const Outcome outcome = solve(board);
      answers_.push_back(outcome.removed);
      rounds_.push_back(outcome.rounds);
    }
  }

  /// Checks the contender on as many boards as `seconds` allows, which also sizes its slices.
  Schedule enter(const Contender& contender, double seconds, bool uniform_boards) const {
    Schedule schedule{&contender, {contender.name}};
    if (contender.representation != nullptr)
      schedule.timing.excuse = excuse_for(*contender.representation);
    if (!schedule.timing.excuse.empty()) return schedule;

    const std::uint64_t allocations = allocation_count();
    const auto start = Clock::now();
    std::size_t checked = 0;
    do {
      // In growing steps, so that reading the clock adds little to a fast contender's time.
      const std::size_t step_end = std::min(checked + checked / 2 + 1, pool_.size());
      while (checked < step_end) require_agreement(contender, checked++);
    } while (checked < pool_.size() && (!uniform_boards || seconds_since(start) < seconds));
    const double each = seconds_since(start) / static_cast<double>(checked);
    schedule.timing.allocations =
        static_cast<double>(allocation_count() - allocations) / static_cast<double>(checked);

    const auto pool_size = std::ssize(pool_);
    const std::int64_t wanted = std::llround(std::ceil(slice_seconds / each));
    const bool whole_pools = !uniform_boards || wanted > pool_size / 2;
    schedule.boards_in_slice =
        whole_pools ? (wanted + pool_size - 1) / pool_size * pool_size : wanted;
    schedule.slice_cost = each * static_cast<double>(schedule.boards_in_slice);
    return schedule;
  }

  void time_slice(Schedule& schedule, int pass) const {
    const Board* const boards = pool_.data();
    std::int64_t removed = 0;
    benchmark::ClearRegisteredBenchmarks();
    benchmark::RegisterBenchmark("slice", [&](benchmark::State& state) {
      removed = time_boards(state, schedule.next_board, pool_.size(), [&](std::size_t index) {
        return schedule.contender->solve(boards[index]);
      });
    })->Iterations(schedule.boards_in_slice);
    SliceReporter reporter;
    benchmark::RunSpecifiedBenchmarks(&reporter, "slice");

    if (removed != expected_sum(answers_, schedule.next_board, schedule.boards_in_slice)) {
      for (std::size_t index = 0; index < pool_.size(); ++index)
        require_agreement(*schedule.contender, index);
      throw support::Finding(schedule.timing.name + " gave a wrong answer while it was timed");
    }
    schedule.timing.ns_per_board[pass] = reporter.ns_per_board;
    schedule.spent += schedule.slice_cost;
    schedule.next_board = (schedule.next_board + schedule.boards_in_slice) % pool_.size();
  }

 private:
  [[nodiscard]] std::string excuse_for(const Representation& contender) const {
    for (const Board& board : pool_) {
      if (!contender.fits(board.size())) return "takes up to " + to_text(contender.max_size);
    }
    // A grid needs a day for the deepest board, which a few of its rounds are enough to show.
    constexpr int long_cascade = 1000;
    const auto longest = std::ranges::max_element(rounds_);
    if (*longest < long_cascade) return {};
    const auto seconds_for = [&](int rounds) {
      const auto start = Clock::now();
      contender.kernel(pool_[longest - rounds_.begin()], rounds, nullptr);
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

  void require_agreement(const Contender& contender, std::size_t index) const {
    const long removed = contender.solve(pool_[index]);
    if (removed == answers_[index]) return;
    throw support::Finding(
        fmt::format("{} removes {} blocks and auto {}, so nothing is ranked. The board:\n{}",
                    contender.name, removed, answers_[index], support::draw_board(pool_[index])));
  }

  std::span<const Board> pool_;
  std::vector<int> answers_;
  std::vector<int> rounds_;
};

}  // namespace

std::vector<Contender> our_contenders() {
  std::vector<Contender> contenders;
  for (const Representation& each : representations()) contenders.push_back({each.name, &each});
  return contenders;
}

std::vector<Timing> race(std::span<const Contender> contenders, std::span<const Board> pool,
                         const RacePlan& plan) {
  const Race track(pool);
  const double share = plan.seconds / static_cast<double>(contenders.size());
  std::vector<Schedule> schedules;
  for (const Contender& contender : contenders) {
    plan.progress(0);
    schedules.push_back(track.enter(contender, share / 4, plan.uniform_boards));
  }

  std::vector<Schedule*> order;
  for (Schedule& schedule : schedules) {
    if (schedule.boards_in_slice > 0) order.push_back(&schedule);
  }
  const int passes = std::max(static_cast<int>(share / slice_seconds), fewest_passes);
  std::mt19937 random(1);  // The order need only be unrelated to the noise.
  for (int pass = 0; pass < passes; ++pass) {
    std::shuffle(order.begin(), order.end(), random);
    for (Schedule* schedule : order) {
      // One with long slices sits passes out, evenly, but gets enough for an interval within 2 s.
      const double allowance = std::max(share, std::min(fewest_passes * schedule->slice_cost, 2.0));
      const bool short_slices = schedule->slice_cost < 2 * slice_seconds;
      if (short_slices || schedule->spent <= allowance * pass / passes)
        track.time_slice(*schedule, pass);
    }
    plan.progress(static_cast<double>(pass + 1) / passes);
  }

  std::vector<Timing> timings;
  timings.reserve(schedules.size());
  for (Schedule& schedule : schedules) timings.push_back(std::move(schedule.timing));
  return timings;
}

}  // namespace friends4::bench
