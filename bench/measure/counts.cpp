#include "counts.hpp"

#include <fmt/format.h>

#include <bit>

#include "admission.hpp"
#include "core/support/mapped.hpp"

namespace friends4::bench {
namespace {

// About a second under Callgrind. It does not depend on the machine, so neither does a count.
constexpr double instruction_budget = 2e7;

bool has_count(const Sample& sample, const Metric& metric) {
  return sample.loop.counts.contains(metric.name) && sample.loop.iterations > 0;
}

bool full_runs_disagree(const Case& timed, const Contenders& group) {
  return std::ranges::any_of(group, [&](const Contender* each) {
    const std::optional<Difference> found = timed.difference(*group.front(), *each);
    return found && found->rests_on(View::full_runs);
  });
}

[[noreturn]] void refuse_heap_metric(const Metric& metric, bool has_agent) {
  const char* const cause =
      has_agent ? "the program's own allocator, such as jemalloc, tcmalloc or a sanitizer's, hides "
                  "them. Build and run it with the C library's"
                : "the program cannot take the agent that counts them. Compare revisions, or link "
                  "Google Benchmark as a shared library";
  throw CannotCount(
      fmt::format("--metric {} needs to see allocations, and {}", metric.name, cause));
}

}  // namespace

void Counter::count(Case& of, double deadline) {
  runner_.use_meter(Meter::none);
  sampler_.make_first_runs({&of}, deadline);
  sampler_.prepare(of);
  while (of.running().size() > (of.first_is_reference ? 1 : 0)) {
    const Values counts = of.metric.is_of_heap() ? count_heap(of) : count_instructions(of);
    if (!counts) continue;
    for (auto count = counts->begin(); Contender * each : of.running())
      each->costs = {.invocations = {*count++}};
    return;
  }
}

// It is counted at native speed, so a full run's iterations are affordable.
Counter::Values Counter::count_heap(Case& of) {
  const std::optional<std::int64_t> iterations = iterations_of_full_run(of, false);
  if (!iterations) return std::nullopt;
  runner_.use_meter(Meter::heap);
  const Contenders group = of.running();
  const Samples tried = sampler_.sample_exactly(of, group, 1);
  // Under a sanitizer the meter may keep a sound program from starting.
  if (of.running().empty() ||
      (!tried.empty() &&
       !std::ranges::all_of(tried, [&](const Sample& each) { return has_count(each, of.metric); })))
    refuse_heap_metric(of.metric, runner_.traits(*group.front()).takes_agent);
  return tried.empty() ? std::nullopt : read_meter(of, *iterations);
}

Counter::Values Counter::count_instructions(Case& of) {
  const Contenders group = of.running();
  const std::optional<std::int64_t> long_run = iterations_of_full_run(of, true);
  if (of.running() != group) return std::nullopt;
  runner_.use_meter(Meter::instructions);
  const Samples tried = sampler_.sample_exactly(of, group, 1);
  if (tried.empty()) return std::nullopt;
  if (std::ranges::all_of(tried, [&](const Sample& each) { return has_count(each, of.metric); })) {
    const Values one = read_meter(of, 1);
    if (!one) return std::nullopt;
    return read_meter(
        of, long_run.value_or(iterations_within(instruction_budget, std::ranges::max(*one))));
  }

  runner_.begin_invocation();  // Its workers may hold a lock.
  const CountedLoops loops = callgrinds_.count(group, instruction_budget, long_run);
  for (auto loop = loops.begin(); Contender * each : group) {
    const std::optional<CountedLoop>& own = *loop++;
    admit(*each, own ? std::optional(Series{.name = "", .failure = own->failure}) : std::nullopt,
          of.metric);
  }
  if (of.running() != group) return std::nullopt;
  of.counted_iterations = loops.front()->iterations;
  return mapped(loops, [](const auto& loop) { return loop->instructions(); });
}

// Another thread can only add to a count, so the least of a few is the benchmark's own.
Counter::Values Counter::read_meter(Case& of, std::int64_t iterations) {
  constexpr int most_tries = 3;
  const Contenders group = of.running();
  std::vector<double> least(group.size(), INFINITY);
  for (int tries = 0; tries < most_tries; ++tries) {
    const Samples samples = sampler_.sample_exactly(of, group, iterations);
    if (samples.empty()) return std::nullopt;
    for (std::size_t index = 0; const Sample& each : samples) {
      if (!has_count(each, of.metric))
        throw CannotCount("the counter of " + of.metric.name + " stopped");
      const double divisor = of.metric.name == "peak-memory" ? 1 : each.loop.iterations;
      least[index] = std::min(least[index], each.loop.counts.at(of.metric.name) / divisor);
      of.counted_iterations = each.loop.iterations;
      ++index;
    }
    if (std::ranges::min(least) == std::ranges::max(least)) break;
  }
  return least;
}

// A count that all the full runs reached, and a power of two, so that noise seldom moves it. Native
// timings tell whether they differ from the start of the loop, as they do with a late cost.
std::optional<std::int64_t> Counter::iterations_of_full_run(Case& of, bool only_if_it_differs) {
  constexpr int invocations = 5;
  constexpr int most_full_runs = 5;
  runner_.use_meter(Meter::none);
  Case timed = of;
  timed.metric = {};
  timed.rules = {.threshold = Rules().ceiling()};
  const Contenders group = timed.running();
  const auto all_run = [&] { return timed.running() == group; };
  for (int count = 0; only_if_it_differs && count < invocations && all_run(); ++count) {
    runner_.begin_invocation();
    sampler_.observe(timed, group);
  }
  std::int64_t iterations = 0;
  for (int count = 0; count < most_full_runs && all_run(); ++count) {
    runner_.begin_invocation();
    iterations = sampler_.observe_full_runs({&timed}, {group});
    if (!only_if_it_differs || !full_runs_disagree(timed, group)) break;
  }
  for (auto own = of.contenders.begin(); const Contender& each : timed.contenders)
    (own++)->drop(each.status, each.why_out);
  if (!all_run() || (only_if_it_differs && !full_runs_disagree(timed, group))) return std::nullopt;
  return std::bit_floor(static_cast<std::uint64_t>(std::max<std::int64_t>(iterations, 1)));
}

}  // namespace friends4::bench
