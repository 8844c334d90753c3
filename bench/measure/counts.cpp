// Measures the exact metrics, which do not move with the machine's load: instructions and heap use.
#include <fmt/format.h>

#include <bit>

#include "admission.hpp"
#include "bench/run/callgrind.hpp"
#include "core/support/terminal.hpp"
#include "engine.hpp"
#include "sampler.hpp"

namespace friends4::bench {
namespace {

// About a second under Callgrind. A budget in seconds would make counts depend on the machine.
constexpr double instruction_budget = 2e7;

/// Each running contender's count for one iteration. It is empty if a contender was just dropped.
using ContenderCounts = std::vector<double>;

bool all_have_count(const Samples& samples, const Metric& metric) {
  return std::ranges::all_of(samples, [&](const Sample& each) {
    return each.loop.counts.contains(metric.name) && each.loop.iterations > 0;
  });
}

bool full_runs_contradict_samples(const Case& timed, const Contenders& group) {
  return std::ranges::any_of(group, [&](const Contender* each) {
    const std::optional<Difference> found = timed.difference(*group.front(), *each);
    return found && found->involves(View::full_runs);
  });
}

// Finds how many iterations to count over, so that a cost late in the loop is included. That is the
// fewest of any contender's full run, rounded down to a power of two so that noise seldom moves it.
// Returns nullopt if a contender is dropped or, with `only_if_late_cost`, if no such cost shows.
std::optional<std::int64_t> find_full_run_iterations(Case& task, Runner& runner, Sampler& sampler,
                                                     bool only_if_late_cost) {
  constexpr int invocations = 5;
  constexpr int most_full_runs = 5;
  Case timed = task;  // A copy is timed, so that `task` gets no times among its counts.
  timed.metric = {.name = "time"};
  timed.rules = {.threshold = Rules().ceiling()};  // Only a large disagreement counts.
  const Contenders group = timed.running();
  const auto none_dropped = [&] { return timed.running() == group; };
  for (int count = 0; only_if_late_cost && count < invocations && none_dropped(); ++count) {
    runner.begin_invocation();
    sampler.observe(timed, group);
  }
  std::int64_t iterations = 0;
  for (int count = 0; count < most_full_runs && none_dropped(); ++count) {
    runner.begin_invocation();
    iterations = sampler.observe_full_runs({&timed}, {group});
    // One is enough, unless it shows a disagreement, which may be noise.
    if (!only_if_late_cost || !full_runs_contradict_samples(timed, group)) break;
  }
  // Pass any drops on to `task`. `drop` only assigns the status, so a running contender stays so.
  for (auto original = task.contenders.begin(); const Contender& copy : timed.contenders)
    (original++)->drop(copy.status, copy.drop_reason);
  if (!none_dropped()) return std::nullopt;
  if (only_if_late_cost && !full_runs_contradict_samples(timed, group)) return std::nullopt;
  return std::bit_floor(static_cast<std::uint64_t>(std::max<std::int64_t>(iterations, 1)));
}

// Returns each contender's least count in a few tries, since another thread can only add to it.
ContenderCounts min_counts(Case& task, Sampler& sampler, std::int64_t iterations) {
  constexpr int most_tries = 3;
  ContenderCounts least(task.running().size(), INFINITY);
  for (int tries = 0; tries < most_tries; ++tries) {
    const Samples samples = sampler.sample_exactly(task, task.running(), iterations);
    if (samples.empty()) return {};
    if (!all_have_count(samples, task.metric))
      throw CannotCount("the counter of " + task.metric.name + " stopped");
    for (std::size_t index = 0; index < samples.size(); ++index) {
      const auto& loop = samples[index].loop;
      const double divisor = task.metric.name == "peak-memory" ? 1 : loop.iterations;
      least[index] = std::min(least[index], loop.counts.at(task.metric.name) / divisor);
    }
    task.counted_iterations = samples.back().loop.iterations;
    if (std::ranges::min(least) == std::ranges::max(least)) break;  // All the contenders agree.
  }
  return least;
}

[[noreturn]] void refuse_heap_metric(const Metric& metric, const Traits& traits) {
  const char* const cause =
      traits.can_use_agent
          ? "the program's own allocator, such as jemalloc, tcmalloc or a sanitizer's, hides "
            "them. Build and run it with the C library's"
          : "the program cannot take the agent that counts them. Compare revisions, or link "
            "Google Benchmark as a shared library";
  throw CannotCount(
      fmt::format("--metric {} needs to see allocations, and {}", metric.name, cause));
}

ContenderCounts count_under_callgrind(Case& task, CallgrindPool& callgrinds,
                                      std::optional<std::int64_t> iterations) {
  const Contenders group = task.running();
  const CountedLoops loops = callgrinds.count(group, instruction_budget, iterations);
  for (std::size_t index = 0; index < group.size(); ++index) {
    std::optional<Series> outcome;  // It carries only whether the run happened, and any failure.
    if (loops[index]) outcome = Series{.name = "", .failure = loops[index]->failure};
    keep_or_drop(*group[index], outcome, task.metric);
  }
  if (task.running() != group) return {};
  task.counted_iterations = loops.front()->iterations;
  return mapped(loops, [](const auto& loop) { return loop->instructions(); });
}

// Counts the case's metric for each contender. The heap is counted over a full run's iterations.
// Instructions are counted over as many as fit the budget, or over a full run's if a cost appears
// late in the loop. They come from the CPU's counter if it works, and otherwise from Callgrind.
ContenderCounts try_to_count(Case& task, ProcessRunner& runner, Sampler& sampler,
                             CallgrindPool& callgrinds) {
  const bool is_heap = task.metric.is_of_heap();
  const Contenders group = task.running();
  runner.use_meter(Meter::none);
  const auto iterations =
      find_full_run_iterations(task, runner, sampler, /*only_if_late_cost=*/!is_heap);
  if (task.running() != group) return {};

  runner.use_meter(is_heap ? Meter::heap : Meter::instructions);
  const Samples probe = sampler.sample_exactly(task, group, 1);
  // If all fail, the meter is to blame: under a sanitizer it can keep a program from starting.
  const bool meter_works = !task.running().empty() && all_have_count(probe, task.metric);
  if (is_heap && !meter_works) refuse_heap_metric(task.metric, runner.traits(*group.front()));
  if (probe.empty()) return {};
  if (!meter_works) {
    runner.begin_invocation();  // This ends the workers, which may hold a lock.
    return count_under_callgrind(task, callgrinds, iterations);
  }
  if (iterations) return min_counts(task, sampler, *iterations);
  // There is no late cost, so count one iteration to learn how many fit the budget.
  const ContenderCounts of_one = min_counts(task, sampler, /*iterations=*/1);
  if (of_one.empty()) return {};
  return min_counts(task, sampler, iterations_within(instruction_budget, std::ranges::max(of_one)));
}

}  // namespace

void count_exactly(const std::vector<Case*>& cases, ProcessRunner& runner,
                   const Settings& settings) {
  const double deadline = settings.seconds > 0 ? runner.now() + settings.seconds : INFINITY;
  Sampler sampler(runner, settings);
  CallgrindPool callgrinds(runner, Misses::skipped);
  support::Progress progress;
  runs_to_completion([&] {
    for (double done = 0; Case * each : cases) {
      progress.show(done++ / static_cast<double>(cases.size()), each->name());
      runner.use_meter(Meter::none);
      sampler.make_first_runs({each}, deadline);
      sampler.prepare(*each);
      // Whenever a contender is dropped, the rest start again. A comparison needs both sides.
      const std::size_t fewest_contenders = each->first_is_reference ? 2 : 1;
      ContenderCounts counts;
      while (counts.empty() && each->running().size() >= fewest_contenders)
        counts = try_to_count(*each, runner, sampler, callgrinds);
      for (std::size_t index = 0; index < counts.size(); ++index)
        each->running()[index]->costs = {.invocations = {counts[index]}};
    }
  });
  runner.use_meter(Meter::none);
}

}  // namespace friends4::bench
