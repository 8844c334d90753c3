// Counts the benchmarks under Callgrind, within a bound.
#include <algorithm>

#include "core/support/mapped.hpp"
#include "core/support/terminal.hpp"
#include "explain.hpp"

namespace friends4::bench {
namespace {

// Callgrind runs the set-up four times, and the loop for longer only if it must be whole.
double seconds_to_count(const ProfilePair& pair) {
  constexpr double times_slower = 60;
  constexpr double to_start = 2;
  const TimeProfile& time = pair.time;
  const double iteration = time.batches.empty() ? 0 : time.batches.front().after.total / 1e9;
  const double iterations = 3 + static_cast<double>(time.whole_iterations.value_or(1));
  return to_start + times_slower * (4 * time.set_up_seconds + iterations * iteration);
}

double size_of_change(const ProfilePair* pair) {
  return pair->time.batches.empty() ? 0 : std::abs(whole_growth(pair->time, 0.5).growth.value);
}

void count_one(ProfilePair& pair, Sampler& sampler, Callgrinds& callgrinds) {
  if (pair.time.batches.empty()) sampler.take(pair.benchmark, 0);  // To learn its habits.
  sampler.begin_visit(0);                                          // Its workers may hold a lock.
  const Sides& sides = sampler.sides();
  const auto loops =
      callgrinds.count(sides, pair.benchmark, sampler.plain_runs().habits(pair.benchmark),
                       pair.time.whole_iterations);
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

void add_counts(std::vector<ProfilePair>& pairs, Sampler& sampler, double seconds, double timeout,
                std::vector<std::string>& warnings) {
  std::vector<ProfilePair*> waiting = addresses_of<ProfilePair>(pairs);
  std::ranges::stable_sort(waiting, std::greater(), size_of_change);
  const auto estimates =
      mapped(waiting, [](const ProfilePair* each) { return seconds_to_count(*each); });
  const double in_all = std::ceil(mean(estimates) * static_cast<double>(estimates.size()));
  if (std::ranges::min(estimates) < seconds)
    support::note(fmt::format("Counting for about {:g} s, and at most {:g}; --no-counts skips that",
                              std::min(in_all, seconds), seconds));

  const SampleLimits limits{support::Seconds(timeout), after_seconds(seconds)};
  sampler.set_limits(limits);
  Callgrinds callgrinds(limits, Misses::simulated);
  support::Progress progress;
  std::vector<std::string> left_out;
  for (ProfilePair* pair : waiting) {
    const double left = support::Seconds(*limits.deadline - support::Clock::now()).count();
    progress.show((seconds - left) / std::min(in_all, seconds), "counting " + pair->benchmark);
    const auto count = [&] {
      count_one(*pair, sampler, callgrinds);
      return true;
    };
    if (seconds_to_count(*pair) > left || !unless_stopped(count))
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
