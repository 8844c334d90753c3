#include <algorithm>

#include "bench/report/figures.hpp"
#include "core/support/mapped.hpp"
#include "core/support/terminal.hpp"
#include "explain.hpp"

namespace friends4::bench {
namespace {

double size_of_time_change(const ProfilePair* pair) {
  return pair->has_times() ? std::abs(whole_growth(*pair, /*alpha=*/0.5).growth.value) : 0;
}

// Runs both sides under Callgrind. Without `iterations`, it runs as many as fit the budget.
void count_pair(ProfilePair& pair, ProcessRunner& runner, CallgrindPool& callgrinds,
                std::optional<std::int64_t> iterations) {
  constexpr double instruction_budget = 1e6;  // Simulating the caches is slow.
  Case task = case_on_each_side(pair.benchmark, runner);
  for (const Contender& each : task.contenders) runner.first_run(each);  // This learns its traits.
  runner.begin_invocation();  // This ends the workers, which may hold a lock.
  const CountedLoops loops = callgrinds.count(task.running(), instruction_budget, iterations);
  for (const std::optional<CountedLoop>& loop : loops) {
    if (!loop) return;  // A side lacks the benchmark.
    if (loop->failure)
      throw CannotCount(
          fmt::format("under Callgrind, {} failed: {}", pair.benchmark, *loop->failure));
  }
  const Side& old_side = *runner.sides().front();
  const Side& new_side = *runner.sides().back();
  CountProfile before = attribute_counts(*loops.front(), old_side, new_side);
  pair.after.counted =
      loops.size() == 1 ? before : attribute_counts(*loops.back(), new_side, old_side);
  pair.before.counted = std::move(before);
}

}  // namespace

void add_counts(std::vector<ProfilePair>& pairs, ProcessRunner& runner, double seconds,
                std::vector<std::string>& warnings) {
  std::vector<ProfilePair*> waiting = addresses_of<ProfilePair>(pairs);
  std::ranges::stable_sort(waiting, std::greater(), size_of_time_change);
  runner.set_deadline(runner.now() + seconds);
  runner.use_meter(Meter::none);
  CallgrindPool callgrinds(runner, Misses::simulated);
  support::note("Counting instructions under Callgrind; --no-counts skips that");
  std::vector<std::string> left_out;
  for (ProfilePair* pair : waiting) {
    if (!runs_to_completion([&] { count_pair(*pair, runner, callgrinds, std::nullopt); }))
      left_out.push_back(pair->benchmark);
  }
  // Full runs are counted last, since one may take all the time that is left.
  for (ProfilePair* pair : waiting) {
    if (!pair->full_iterations || !pair->has_counts()) continue;
    if (!runs_to_completion([&] { count_pair(*pair, runner, callgrinds, pair->full_iterations); }))
      warnings.push_back("The counts of " + pair->benchmark + " cover only the start of its loop.");
  }
  if (left_out.empty() || support::is_interrupted()) return;
  warnings.push_back(
      fmt::format("Counts are missing for {}, which took over {:g} s. Raise --count-seconds.",
                  short_list(left_out, "benchmark"), seconds));
}

}  // namespace friends4::bench
