#include "race.hpp"

#include "bench/report/figures.hpp"
#include "core/support/process/process.hpp"
#include "slices.hpp"
#include "stopwatch.hpp"
#include "turns.hpp"

namespace friends4::bench {
namespace {

using support::seconds_since;

// A slice is long enough to warm the caches and hide the clock's cost, and short enough to share
// its noise with its neighbours.
constexpr double slice_seconds = 0.002;
constexpr double most_stopwatch_passes = 24;
constexpr double hopeless_seconds = 60;

/// A ranked contender's state during the race.
struct Entrant {
  const Solver* contender;
  Timing* timing;
  Stopwatch stopwatch;
  std::size_t stopwatch_passes = 0;  // This does not count the first pass.
  std::int64_t boards_in_slice = 0;
  std::size_t next_board = 0;
  std::map<std::size_t, Slice> slices = {};  // The key is the round.
  Turns turns = {};
};

/// Returns "" unless the contender cannot take the pool's boards, or would need minutes for one.
std::string why_unranked(const Track& track, const Representation& contender) {
  for (const Board& board : track.pool) {
    if (!contender.fits(board.size())) return "takes up to " + to_text(contender.max_size);
  }
  // A grid needs a day for the deepest board, so time a few of its rounds and extrapolate.
  constexpr int long_cascade = 1000;
  const auto longest = std::ranges::max_element(track.rounds);
  if (*longest < long_cascade) return {};
  const auto seconds_for = [&](int rounds) {
    const auto start = support::Clock::now();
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

/// Makes the stopwatch's first pass, and uses its times to fit the passes to `share` seconds and a
/// slice to `slice` seconds.
void warm_up(Entrant& entrant, const Track& track, double share, double slice) {
  entrant.timing->memory = entrant.stopwatch.first_pass();
  entrant.stopwatch_passes = static_cast<std::size_t>(
      std::min(share / 2 / entrant.stopwatch.seconds_for_pass(), most_stopwatch_passes));
  const auto pool_size = std::ssize(track.pool);
  const std::int64_t wanted =
      std::llround(std::ceil(slice / entrant.stopwatch.seconds_for_board()));
  // A slice of over half the pool is rounded up to whole pools, so that all slices are alike.
  entrant.boards_in_slice =
      wanted > pool_size / 2 ? (wanted + pool_size - 1) / pool_size * pool_size : wanted;
}

void run_slice(Entrant& entrant, const Track& track, SliceTimer& timer, std::size_t round) {
  const Solver& contender = *entrant.contender;
  const std::int64_t boards = entrant.boards_in_slice;
  std::int64_t removed = 0;
  track.with_solver(contender, entrant.next_board, boards, [&](auto solve_board) {
    entrant.slices[round] = timer.time(boards, [&](benchmark::State& state) {
      removed = time_boards(state, entrant.next_board, track.pool.size(), solve_board);
    });
  });

  if (removed != expected_sum(track.answers, entrant.next_board, boards)) {
    // Find the board, to show it.
    track.with_solver(contender, 0, track.pool.size(), [&](auto solve_board) {
      for (std::size_t index = 0; index < track.pool.size(); ++index)
        track.require_agreement(contender, index, solve_board(index));
    });
    throw support::Finding(contender.name + " gave a wrong answer while it was timed");
  }
  entrant.next_board = (entrant.next_board + boards) % track.pool.size();
  entrant.turns.add(entrant.slices[round].wall_ns * static_cast<double>(boards) / 1e9);
}

}  // namespace

std::vector<Timing> race(std::span<const Solver> contenders, std::span<const Board> pool,
                         const RacePlan& plan) {
  constexpr auto fewest_rounds = static_cast<double>(Turns::fewest_rounds);
  const Track track(pool, plan);
  // Each contender gets this for its slices, and up to half as much again for its single boards.
  const double share = plan.seconds / 1.5 / static_cast<double>(contenders.size());
  const double longest_slice = std::max(share / fewest_rounds, slice_seconds / 2);
  const double slice = plan.uniform_boards ? std::min(slice_seconds, longest_slice) : longest_slice;
  const auto rounds = static_cast<std::size_t>(std::max(share / slice, fewest_rounds));
  std::size_t round = 0;
  const auto show_progress = [&] {
    plan.progress(static_cast<double>(round) / static_cast<double>(rounds));
  };

  std::vector<Timing> timings(contenders.size());
  std::vector<Entrant> entrants;
  for (std::size_t index = 0; const Solver& contender : contenders) {
    Timing& timing = timings[index++];
    timing.name = contender.name;
    if (contender.representation != nullptr)
      timing.why_unranked = why_unranked(track, *contender.representation);
    if (!timing.why_unranked.empty()) continue;
    entrants.push_back({&contender, &timing, {track, contender, show_progress}});
    warm_up(entrants.back(), track, share, slice);
  }

  SliceTimer timer;
  std::vector<Entrant*> order = addresses_of<Entrant>(entrants);
  // The seed is fixed, since the order need only be unrelated to the noise.
  for (std::mt19937 random(1); round < rounds; ++round) {
    std::shuffle(order.begin(), order.end(), random);
    for (Entrant* entrant : order) {
      if (!entrant->turns.sits_out(round, slice)) run_slice(*entrant, track, timer, round);
    }
    // The passes are spread over the race, so that all contenders' single boards meet the same
    // noise.
    for (Entrant& entrant : entrants) {
      const auto passes_by = [&](std::size_t done) {
        return entrant.stopwatch_passes * done / rounds;
      };
      if (passes_by(round + 1) > passes_by(round)) entrant.stopwatch.further_pass();
    }
    show_progress();
  }
  for (Entrant& entrant : entrants) {
    add_slices(*entrant.timing, entrant.slices);
    entrant.timing->tail = entrant.stopwatch.tail();
  }
  return timings;
}

}  // namespace friends4::bench
