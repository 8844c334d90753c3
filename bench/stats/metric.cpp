#include "metric.hpp"

#include <stdexcept>

#include "statistics.hpp"

namespace friends4::bench {
namespace {

using CounterRuns = std::vector<std::vector<CounterRun>>;

// Returns the relative deviation of `figure` over a contender's runs, summed over all contenders.
double variation(const CounterRuns& contenders, double (*figure)(const CounterRun&)) {
  double sum = 0;
  for (const std::vector<CounterRun>& runs : contenders) {
    std::vector<double> logarithms;
    for (const CounterRun& run : runs) {
      if (run.value > 0) logarithms.push_back(std::log(figure(run)));
    }
    if (!logarithms.empty()) sum += summarise(logarithms).deviation;
  }
  return sum;
}

// Recognises a total in a saved file, where all repetitions have the same iterations: every value
// is a multiple of its iteration count. Small or round counts, such as 10 or 1000, divide many
// values by chance, so at least one count must be neither.
bool are_multiples_of_iterations(const CounterRuns& contenders) {
  bool has_evidence = false;
  for (const std::vector<CounterRun>& runs : contenders) {
    for (const CounterRun& run : runs) {
      if (std::fmod(run.value, run.iterations) != 0) return false;
      const bool is_small_or_round = run.iterations <= 100 || std::fmod(run.iterations, 8) == 0;
      has_evidence |= run.value > 0 && !is_small_or_round;
    }
  }
  return has_evidence;
}

}  // namespace

Metric parse_metric(const std::string& text) {
  for (const std::string_view ending : {":lower-is-worse", ":higher-is-worse"}) {
    if (!text.ends_with(ending)) continue;
    Metric metric{.name = text.substr(0, text.size() - ending.size()),
                  .lower_is_worse = ending == ":lower-is-worse",
                  .has_direction = true};
    if (!metric.is_counter())
      throw std::invalid_argument("--metric " + text + ": only a counter takes a direction");
    return metric;
  }
  const bool is_rate = text.ends_with("_per_second");
  return {.name = text, .lower_is_worse = is_rate, .has_direction = is_rate};
}

// A total is constant once divided by the iterations, and a rate once multiplied by the time. So a
// counter is taken for one of these if that conversion makes it vary many times less.
Metric infer_counter_kind(Metric metric, const CounterRuns& contenders) {
  constexpr double rounding_error = 1e-9;
  using Run = const CounterRun&;
  const double raw = variation(contenders, [](Run run) { return run.value; }) - rounding_error;
  const double as_rate = variation(contenders, [](Run run) { return run.value * run.time; });
  const double as_total = variation(contenders, [](Run run) { return run.value / run.iterations; });
  metric.is_total = as_total < raw / 4 || are_multiples_of_iterations(contenders);
  if (!metric.has_direction) metric.lower_is_worse = !metric.is_total && as_rate < raw / 20;
  return metric;
}

}  // namespace friends4::bench
