#include "race.hpp"

#include "bench/report/figures.hpp"
#include "core/support/process/process.hpp"
#include "slice_history.hpp"
#include "slices.hpp"
#include "stopwatch.hpp"

namespace friends4::bench {
namespace {

// A slice is long enough to warm the caches and hide the clock's cost, and short enough that all
// slices of a lap meet the same noise.
constexpr double usual_slice_seconds = 0.002;
constexpr double most_stopwatch_passes = 24;
constexpr double most_seconds_per_board = 60;

/// A contender's state during the race.
struct Entrant {
  const Solver* contender;
  Timing* timing;
  Stopwatch stopwatch;
  std::size_t further_passes = 0;  // How many the stopwatch is to make after its first.
  std::int64_t boards_in_slice = 0;
  std::size_t next_board = 0;
  std::map<std::size_t, Slice> slices_by_lap = {};
  SliceHistory history = {};
};

/// Estimates the seconds that `kernel` needs for the board with the most rounds, without playing it
/// to the end, which may take a grid a day. Returns 0 if that board is too quick to matter.
double estimate_seconds_for_deepest_board(const PreparedPool& pool, Kernel kernel) {
  constexpr int long_cascade = 1000;
  constexpr double enough_to_extrapolate = 0.2;  // In seconds.
  const auto most_rounds = std::ranges::max_element(pool.game_rounds);
  if (*most_rounds < long_cascade) return 0;
  const auto time_rounds = [&](int rounds) {
    const auto start = support::Clock::now();
    kernel(pool.boards[most_rounds - pool.game_rounds.begin()], rounds, nullptr);
    return support::seconds_since(start);
  };
  const double first_round = time_rounds(1);  // It includes the conversion of the board.
  for (int rounds = 8; rounds < *most_rounds; rounds *= 4) {
    const double later_rounds = time_rounds(1 + rounds) - first_round;
    if (later_rounds >= enough_to_extrapolate) return later_rounds * *most_rounds / rounds;
  }
  return 0;
}

/// Says why the contender cannot race: a board is too large or too slow. Returns "" if it can.
std::string why_unranked(const PreparedPool& pool, const Representation& contender) {
  for (const Board& board : pool.boards) {
    if (!contender.fits(board.size())) return "takes up to " + to_text(contender.max_size);
  }
  const double seconds = estimate_seconds_for_deepest_board(pool, contender.kernel);
  if (seconds < most_seconds_per_board) return {};
  return fmt::format("would need about {} a board", duration_text(seconds * 1e9));
}

/// Makes the stopwatch's first pass. Its times tell how many further passes fit in
/// `stopwatch_seconds`, and how many boards fill a slice.
void warm_up_and_plan(Entrant& entrant, const PreparedPool& pool, double stopwatch_seconds,
                      double slice_seconds) {
  entrant.timing->memory = entrant.stopwatch.first_pass();
  entrant.further_passes = static_cast<std::size_t>(
      std::min(stopwatch_seconds / entrant.stopwatch.seconds_per_pass(), most_stopwatch_passes));
  const auto pool_size = std::ssize(pool.boards);
  const std::int64_t needed =
      std::llround(std::ceil(slice_seconds / entrant.stopwatch.mean_seconds_per_board()));
  // A slice of over half the pool is rounded up to whole pools, so that all slices are alike.
  entrant.boards_in_slice =
      needed > pool_size / 2 ? (needed + pool_size - 1) / pool_size * pool_size : needed;
}

/// Times the entrant on its next boards, and checks the sum of its answers.
void run_slice(Entrant& entrant, const PreparedPool& pool, SliceTimer& timer, std::size_t lap) {
  const Solver& contender = *entrant.contender;
  const std::int64_t board_count = entrant.boards_in_slice;
  std::int64_t removed = 0;
  pool.with_solver(contender, entrant.next_board, board_count, [&](auto solve_board) {
    entrant.slices_by_lap[lap] = timer.time(board_count, [&](benchmark::State& state) {
      removed = time_boards(state, entrant.next_board, pool.boards.size(), solve_board);
    });
  });

  if (removed != expected_sum(pool.answers, entrant.next_board, board_count)) {
    // Look for the board with the wrong answer, so that the error can show it.
    pool.with_solver(contender, 0, pool.boards.size(), [&](auto solve_board) {
      for (std::size_t index = 0; index < pool.boards.size(); ++index)
        pool.require_right_answer(contender, index, solve_board(index));
    });
    throw support::Finding(contender.name + " gave a wrong answer while it was timed");
  }
  entrant.next_board = (entrant.next_board + board_count) % pool.boards.size();
  entrant.history.add(entrant.slices_by_lap[lap].wall_ns * static_cast<double>(board_count) / 1e9);
}

/// Spreads the stopwatch's passes evenly over the laps, so that all contenders meet the same noise.
bool is_pass_due(const Entrant& entrant, std::size_t lap, std::size_t laps) {
  return entrant.further_passes * (lap + 1) / laps > entrant.further_passes * lap / laps;
}

}  // namespace

std::vector<Timing> race(std::span<const Solver> contenders, std::span<const Board> boards,
                         const RacePlan& plan) {
  const PreparedPool pool(boards, plan);
  constexpr auto fewest_laps = static_cast<double>(SliceHistory::fewest_laps);
  // Of each contender's time, two thirds go to the steady run and one third to the stopwatch.
  const double steady_seconds = plan.seconds / 1.5 / static_cast<double>(contenders.size());
  const double longest_slice = std::max(steady_seconds / fewest_laps, usual_slice_seconds / 2);
  const double slice_seconds =
      plan.uniform_boards ? std::min(usual_slice_seconds, longest_slice) : longest_slice;
  const auto laps = static_cast<std::size_t>(std::max(steady_seconds / slice_seconds, fewest_laps));
  std::size_t lap = 0;
  const auto show_progress = [&] {
    plan.progress(static_cast<double>(lap) / static_cast<double>(laps));
  };

  std::vector<Timing> timings(contenders.size());
  std::vector<Entrant> entrants;
  for (std::size_t index = 0; const Solver& contender : contenders) {
    Timing& timing = timings[index++];
    timing.name = contender.name;
    if (contender.representation != nullptr)
      timing.why_unranked = why_unranked(pool, *contender.representation);
    if (!timing.why_unranked.empty()) continue;
    entrants.push_back({&contender, &timing, Stopwatch(pool, contender, show_progress)});
    warm_up_and_plan(entrants.back(), pool, steady_seconds / 2, slice_seconds);
  }

  SliceTimer timer;
  std::vector<Entrant*> order = addresses_of<Entrant>(entrants);
  // The seed is fixed, since the order need only be unrelated to the noise.
  for (std::mt19937 random(1); lap < laps; ++lap) {
    std::shuffle(order.begin(), order.end(), random);
    for (Entrant* entrant : order) {
      if (!entrant->history.skips_lap(lap, slice_seconds)) run_slice(*entrant, pool, timer, lap);
    }
    for (Entrant& entrant : entrants) {
      if (is_pass_due(entrant, lap, laps)) entrant.stopwatch.further_pass();
    }
    show_progress();
  }
  for (Entrant& entrant : entrants) {
    store_slices(*entrant.timing, entrant.slices_by_lap);
    entrant.timing->single_boards = entrant.stopwatch.summarise();
  }
  return timings;
}

}  // namespace friends4::bench
