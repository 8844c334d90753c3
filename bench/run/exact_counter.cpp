#include "exact_counter.hpp"

#include <algorithm>

namespace friends4::bench {

ExactCounter::ExactCounter(Sides sides, Metric metric, SampleLimits limits)
    : metric_(std::move(metric)),
      sampler_(std::move(sides), limits, metric_.is_of_heap() ? Meter::heap : Meter::instructions),
      callgrinds_(limits, Misses::skipped) {}

Samples ExactCounter::count(const std::string& name, std::optional<std::int64_t> whole_iterations) {
  PlainRuns& plain_runs = sampler_.plain_runs();
  Samples samples = sampler_.take(name, 0);
  // Under a sanitizer the meter may keep a sound program from starting.
  if (metric_.is_of_heap() && std::ranges::none_of(samples, &Sample::ran) &&
      all_ran(plain_runs.first_run(name)))
    refuse_heap_metric(name);
  if (!all_ran(samples)) return samples;
  if (std::ranges::all_of(samples, [&](const Sample& each) { return count_in(each).has_value(); }))
    return least_of_a_few(name, std::move(samples));
  if (metric_.is_of_heap()) refuse_heap_metric(name);

  const auto loops =
      callgrinds_.count(plain_runs.sides_of(name), name, plain_runs.habits(name), whole_iterations);
  for (std::size_t side = 0; side < samples.size(); ++side) {
    std::optional<Series>& series = samples[side].series;
    if (loops[side]) {
      series->times = {loops[side]->instructions()};
      series->failure = loops[side]->failure;
    } else {
      series.reset();
    }
  }
  return samples;
}

// Another thread can only add to a count, so the least is the benchmark's own.
Samples ExactCounter::least_of_a_few(const std::string& name, Samples samples) {
  constexpr int most_tries = 3;
  for (Sample& each : samples) each.series->times = {*count_in(each)};
  const auto agrees = [&](const Sample& each) {
    return each.series->times == samples.front().series->times;
  };
  for (int tries = 1; tries < most_tries; ++tries) {
    if (samples.size() > 1 && std::ranges::all_of(samples, agrees)) break;
    Samples again = sampler_.take(name, 0);
    if (!all_ran(again)) return again;
    for (std::size_t side = 0; side < samples.size(); ++side) {
      double& least = samples[side].series->times.front();
      least = std::min(least, count_in(again[side]).value_or(least));
    }
  }
  return samples;
}

void ExactCounter::refuse_heap_metric(const std::string& name) {
  const char* const cause =
      sampler_.plain_runs().habits(name).takes_agent
          ? "the program's own allocator, such as jemalloc, tcmalloc or a sanitizer's, hides "
            "them. Build and run it with the C library's"
          : "the program cannot take the agent that counts them. Compare revisions, or link "
            "Google Benchmark as a shared library";
  throw CannotCount(
      fmt::format("--metric {} needs to see allocations, and {}", metric_.name, cause));
}

std::optional<double> ExactCounter::count_in(const Sample& sample) const {
  if (!sample.loop.counts.contains(metric_.name) || sample.loop.iterations <= 0)
    return std::nullopt;
  const double total = sample.loop.counts.at(metric_.name);
  return metric_.name == "peak-memory" ? total : total / sample.loop.iterations;
}

}  // namespace friends4::bench
