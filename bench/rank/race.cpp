#include "race.hpp"

#include <fmt/core.h>

#include <cmath>
#include <random>

#include "bench/report/figures.hpp"
#include "bench/suite/timed_loop.hpp"
#include "core/cli/drawing.hpp"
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
  std::int64_t boards_in_slice = 0;  // None for a contender that is not ranked.
  double slice_cost = 0;
  double spent = 0;
  std::size_t next_board = 0;
};

class Race {
 public:
  Race(std::span<const Board> pool, bool from_rows) : pool_(pool) {
    if (from_rows) rows_ = rows_of(pool);
    for (const Board& board : pool) {
      const Outcome outcome = solve(board);
      answers_.push_back(outcome.removed);
      rounds_.push_back(outcome.rounds);
    }
  }

  /// Gives `use` a function from a board's index to its answer, for `count` boards from `first` on.
  void with_solver(const Contender& contender, std::size_t first, std::size_t count,
                   auto use) const {
    const Board* const boards = pool_.data();
    const Rows* const rows = rows_.data();
    const Kernel kernel =
        contender.representation != nullptr ? contender.representation->kernel : nullptr;
    if (kernel != nullptr && rows_.empty()) {
      use([=](std::size_t at) { return kernel(boards[at], all_rounds, nullptr).removed; });
    } else if (kernel != nullptr) {
      use([=](std::size_t at) {
        return kernel(Board::from_rows(rows[at]), all_rounds, nullptr).removed;
      });
    } else if (const auto call = contender.call) {
      use([=](std::size_t at) { return call(boards[at].rows(), boards[at].columns(), rows[at]); });
    } else {
      // A user's solution may change its rows, so each call has its own,
      // made before the clock starts.
      std::vector<Rows> ready(count);
      for (std::size_t step = 0; step < count; ++step)
        ready[step] = rows[(first + step) % pool_.size()];
      Rows* next = ready.data();
      use([&](std::size_t /*at*/) { return contender.solution(*next++); });
    }
  }

  /// Checks the contender on as many boards as `seconds` allows, which also sizes its slices.
  Schedule enter(const Contender& contender, double seconds, double slice) const {
    Schedule schedule{&contender, {contender.name}};
    if (contender.representation != nullptr)
      schedule.timing.why_unranked = why_unranked(*contender.representation);
    if (!schedule.timing.why_unranked.empty()) return schedule;

    std::uint64_t allocations = 0;
    double spent = 0;
    std::size_t checked = 0;
    // In growing steps, so that reading the clock adds little to a fast contender's time.
    while (checked < pool_.size() && spent < seconds) {
      const std::size_t step_end = std::min(checked + checked / 2 + 1, pool_.size());
      with_solver(contender, checked, step_end - checked, [&](auto solve_board) {
        allocations -= allocation_count();
        const auto start = Clock::now();
        for (; checked < step_end; ++checked)
          require_agreement(contender, checked, solve_board(checked));
        spent += seconds_since(start);
        allocations += allocation_count();
      });
    }
    const double each = spent / static_cast<double>(checked);
    schedule.timing.allocations = static_cast<double>(allocations) / static_cast<double>(checked);

    const auto pool_size = std::ssize(pool_);
    const std::int64_t wanted = std::llround(std::ceil(slice / each));
    schedule.boards_in_slice =
        wanted > pool_size / 2 ? (wanted + pool_size - 1) / pool_size * pool_size : wanted;
    schedule.slice_cost = each * static_cast<double>(schedule.boards_in_slice);
    return schedule;
  }

  void time_slice(Schedule& schedule, int pass) const {
    const Contender& contender = *schedule.contender;
    std::int64_t removed = 0;
    Slice slice;
    with_solver(contender, schedule.next_board, schedule.boards_in_slice, [&](auto solve_board) {
      slice = bench::time_slice(schedule.boards_in_slice, [&](benchmark::State& state) {
        removed = time_boards(state, schedule.next_board, pool_.size(), solve_board);
      });
    });

    if (removed != expected_sum(answers_, schedule.next_board, schedule.boards_in_slice)) {
      with_solver(contender, 0, pool_.size(), [&](auto solve_board) {
        for (std::size_t index = 0; index < pool_.size(); ++index)
          require_agreement(contender, index, solve_board(index));
      });
      throw support::Finding(schedule.timing.name + " gave a wrong answer while it was timed");
    }
    schedule.timing.ns_per_board[pass] = slice.cpu_nanoseconds;
    schedule.spent += schedule.slice_cost;
    schedule.next_board = (schedule.next_board + schedule.boards_in_slice) % pool_.size();
  }

 private:
  [[nodiscard]] std::string why_unranked(const Representation& contender) const {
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

  void require_agreement(const Contender& contender, std::size_t index, long removed) const {
    if (removed == answers_[index]) return;
    throw support::Finding(fmt::format("{} removes {} blocks and auto {}. The board:\n{}",
                                       contender.name, removed, answers_[index],
                                       cli::draw_board(pool_[index])));
  }

  std::span<const Board> pool_;
  std::vector<Rows> rows_;  // None where the contenders start from a Board.
  std::vector<int> answers_;
  std::vector<int> rounds_;
};

}  // namespace

std::vector<Timing> race(std::span<const Contender> contenders, std::span<const Board> pool,
                         const RacePlan& plan) {
  const Race track(pool, plan.from_rows);
  const double share = plan.seconds / static_cast<double>(contenders.size());
  const double slice = plan.uniform_boards ? slice_seconds : std::max(slice_seconds, share / 16);
  std::vector<Schedule> schedules;
  for (const Contender& contender : contenders) {
    plan.progress(0);
    schedules.push_back(track.enter(contender, share / 4, slice));
  }

  std::vector<Schedule*> order;
  for (Schedule& schedule : schedules) {
    if (schedule.boards_in_slice > 0) order.push_back(&schedule);
  }
  const int passes = std::max(static_cast<int>(share / slice), fewest_passes);
  std::mt19937 random(1);  // The order need only be unrelated to the noise.
  for (int pass = 0; pass < passes; ++pass) {
    std::shuffle(order.begin(), order.end(), random);
    for (Schedule* schedule : order) {
      // One with long slices sits passes out, evenly, but gets enough for an interval within 2 s.
      const double allowance = std::max(share, std::min(fewest_passes * schedule->slice_cost, 2.0));
      const bool short_slices = schedule->slice_cost < 2.5 * slice;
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
