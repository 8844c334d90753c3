#include "metric.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "statistics.hpp"

namespace friends4::bench {
namespace {

constexpr double in_place_of_zero = 1e-9;  // A change is a ratio, so no cost may be 0.
constexpr double rounding = 1e-9;          // The relative error that arithmetic may add.

using CounterRuns = std::vector<std::vector<CounterRun>>;

// Returns how much a figure varies between the runs of one contender, summed over the contenders.
double spread(const CounterRuns& contenders, double (*figure)(const CounterRun&)) {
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

// The repetitions in a saved file all have the same iterations, so a total cannot be seen to grow.
// But a value is seldom a multiple of a large, uneven iteration count by chance.
bool are_multiples_of_iterations(const CounterRuns& contenders) {
  bool any_uneven = false;
  for (const std::vector<CounterRun>& runs : contenders) {
    for (const CounterRun& run : runs) {
      if (std::fmod(run.value, run.iterations) != 0) return false;
      any_uneven |= run.value > 0 && run.iterations > 100 && std::fmod(run.iterations, 8) != 0;
    }
  }
  return any_uneven;
}

}  // namespace

double Metric::cost_of(double value, double iterations) const {
  const double each = std::max(is_total ? value / iterations : value, in_place_of_zero);
  return lower_is_worse ? 1 / each : each;
}

double Metric::value_of(double cost) const {
  const double value = lower_is_worse ? 1 / cost : cost;
  return is_counter() && value <= in_place_of_zero * (1 + rounding) ? 0 : value;
}

Metric parse_metric(const std::string& text) {
  for (const std::string_view ending : {":lower-is-worse", ":higher-is-worse"}) {
    if (!text.ends_with(ending)) continue;
    Metric metric{text.substr(0, text.size() - ending.size()), ending == ":lower-is-worse", true};
    if (!metric.is_counter())
      throw std::invalid_argument("--metric " + text + ": only a counter takes a direction");
    return metric;
  }
  const bool is_rate = text.ends_with("_per_second");
  return {text, is_rate, is_rate};
}

Metric with_kind_of_counter(Metric metric, const CounterRuns& contenders) {
  using Run = const CounterRun&;
  const double as_it_is = spread(contenders, [](Run run) { return run.value; }) - rounding;
  const double as_rate = spread(contenders, [](Run run) { return run.value * run.time; });
  const double as_total = spread(contenders, [](Run run) { return run.value / run.iterations; });
  metric.is_total = as_total < as_it_is / 4 || are_multiples_of_iterations(contenders);
  if (!metric.has_direction) metric.lower_is_worse = !metric.is_total && as_rate < as_it_is / 20;
  return metric;
}

}  // namespace friends4::bench
