// What is compared: the time, an exact count, or a counter of the benchmark's own.
#pragma once

#include <algorithm>
#include <cmath>

#include "bench/regress/sample/results/results.hpp"

namespace friends4::bench {

struct Metric {
  std::string name = "time";
  bool lower_is_worse = false;
  bool has_direction = false;  ///< Otherwise a counter may yet turn out to be a rate.

  [[nodiscard]] bool is_time() const { return name == "time"; }
  [[nodiscard]] bool is_of_heap() const {
    return name == "allocations" || name == "bytes" || name == "peak-memory";
  }
  /// It does not move with the machine's load, and so needs no statistics.
  [[nodiscard]] bool is_exact() const { return is_of_heap() || name == "instructions"; }
  [[nodiscard]] bool is_counter() const { return !is_time() && !is_exact(); }

  /// Between a counter's value and a cost, of which more is always worse. It is its own reverse.
  [[nodiscard]] double as_cost(double value) const { return lower_is_worse ? 1 / value : value; }

  /// The series with this metric in the place of its times. Nothing if it lacks the counter.
  [[nodiscard]] std::optional<Series> applied_to(Series series) const {
    constexpr double next_to_nothing = 1e-9;  // Changes are ratios.
    if (is_time() || series.failure) return series;
    if (!series.counters.contains(name)) return std::nullopt;
    Series costs{.name = series.name, .iterations = series.iterations};
    for (const double value : series.counters[name]) {
      const std::string fault = std::isnan(value) ? "not a number" : value < 0 ? "negative" : "";
      if (!fault.empty())
        return Series{.name = series.name, .failure = "the counter " + name + " is " + fault};
      costs.times.push_back(as_cost(std::max(value, next_to_nothing)));
    }
    return costs;
  }

  bool operator==(const Metric& other) const { return name == other.name; }
};

/// NAME, or for a counter NAME:lower-is-worse or NAME:higher-is-worse.
inline Metric parse_metric(const std::string& text) {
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

/// For a row of a report: "parse", or "parse [allocations]".
inline std::string label_of(const std::string& benchmark, const Metric& metric) {
  return metric.is_time() ? benchmark : benchmark + " [" + metric.name + "]";
}

}  // namespace friends4::bench
