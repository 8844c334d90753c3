// Counts the benchmarks under Callgrind, within a bound.
#include <algorithm>

#include "bench/report/figures.hpp"
#include "core/support/mapped.hpp"
#include "core/support/terminal.hpp"
#include "explain.hpp"

namespace friends4::bench {
namespace {

// Callgrind runs the set-up four times, and the loop for longer only if it must be a full run.
double seconds_to_count(const ProfilePair& pair) {
  constexpr double times_slower = 60;
  constexpr double to_start = 2;
  const TimeProfile& time = pair.time;
  const double iteration = time.batches.empty() ? 0 : time.batches.front().after.total / 1e9;
  const double iterations = 3 + static_cast<double>(time.full_iterations.value_or(1));
  return to_start + times_slower * (4 * time.set_up_seconds + iterations * iteration);
}

double size_of_change(const ProfilePair* pair) {
  return pair->time.batches.empty() ? 0 : std::abs(whole_growth(pair->time, 0.5).growth.value);
}

void count_one(ProfilePair& pair, ProcessRunner& runner, Callgrinds& callgrinds) {
  constexpr double instruction_budget = 1e6;  // Simulating the caches is slow.
  const Sides& sides = runner.sides();
  Case of{{pair.benchmark}};
  for (std::size_t side = 0; side < sides.size(); ++side) {
    of.contenders.push_back({.name = "", .benchmark = pair.benchmark, .side = side});
    runner.first_run(of.contenders.back());  // To learn its traits.
  }
  runner.begin_invocation();  // This ends the workers, which may hold a lock.
  const CountedLoops loops =
      callgrinds.count(of.running(), instruction_budget, pair.time.full_iterations);
  for (const std::optional<CountedLoop>& loop : loops) {
    if (!loop) return;
    if (loop->failure)
      throw CannotCount(
          fmt::format("under Callgrind, {} failed: {}", pair.benchmark, *loop->failure));
  }
  Profile before = attribute_counts(*loops.front(), *sides.front(), *sides.back());
  pair.after =
      sides.size() == 1 ? before : attribute_counts(*loops.back(), *sides.back(), *sides.front());
  pair.before = std::move(before);
}

}  // namespace

void add_counts(std::vector<ProfilePair>& pairs, ProcessRunner& runner, double seconds,
                std::vector<std::string>& warnings) {
  std::vector<ProfilePair*> waiting = addresses_of<ProfilePair>(pairs);
  std::ranges::stable_sort(waiting, std::greater(), size_of_change);
  const auto estimates =
      mapped(waiting, [](const ProfilePair* each) { return seconds_to_count(*each); });
  const double in_all = std::ceil(mean(estimates) * static_cast<double>(estimates.size()));
  if (std::ranges::min(estimates) < seconds)
    support::note(fmt::format("Counting for about {:g} s, and at most {:g}; --no-counts skips that",
                              std::min(in_all, seconds), seconds));

  const double deadline = runner.now() + seconds;
  runner.set_deadline(deadline);
  runner.use_meter(Meter::none);
  Callgrinds callgrinds(runner, Misses::simulated);
  support::Progress progress;
  std::vector<std::string> left_out;
  for (ProfilePair* pair : waiting) {
    const double left = deadline - runner.now();
    progress.show((seconds - left) / std::min(in_all, seconds), "counting " + pair->benchmark);
    if (seconds_to_count(*pair) > left ||
        !runs_to_its_end([&] { count_one(*pair, runner, callgrinds); }))
      left_out.push_back(pair->benchmark);
    if (support::is_interrupted()) return;
  }
  if (left_out.empty()) return;
  warnings.push_back(fmt::format(
      "Counts are missing for {}: they did not fit in {:g} s. All may need about {:g} s, which "
      "--count-seconds allows.",
      briefly(left_out, "benchmark"), seconds, std::max(in_all, 2 * seconds)));
}

}  // namespace friends4::bench
