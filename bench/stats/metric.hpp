// What is compared: the time, an exact count, or a counter of the benchmark's own.
#pragma once

#include <cmath>
#include <string>
#include <vector>

namespace friends4::bench {

struct Metric {
  std::string name = "time";
  // The rest describes a counter.
  bool lower_is_worse = false;
  bool has_direction = false;  ///< If the name gives none, measuring decides `lower_is_worse`.
  bool is_total = false;       ///< Whether it adds up over the iterations.

  [[nodiscard]] bool is_time() const { return name == "time"; }
  [[nodiscard]] bool is_of_heap() const {
    return name == "allocations" || name == "bytes" || name == "peak-memory";
  }
  /// An exact metric does not move with the machine's load, and so needs no statistics.
  [[nodiscard]] bool is_exact() const { return is_of_heap() || name == "instructions"; }
  [[nodiscard]] bool is_counter() const { return !is_time() && !is_exact(); }

  /// Turns a counter's value into a cost for one iteration, from 0 to INFINITY. Higher is worse.
  [[nodiscard]] double cost_of(double value, double iterations) const {
    const double for_one = std::abs(is_total ? value / iterations : value);  // It may be -0.
    return lower_is_worse ? 1 / for_one : for_one;
  }
  /// Turns a cost back into the metric's own unit.
  [[nodiscard]] double value_of(double cost) const { return lower_is_worse ? 1 / cost : cost; }

  bool operator==(const Metric& other) const { return name == other.name; }
};

/// Reads NAME, or for a counter NAME:lower-is-worse or NAME:higher-is-worse.
Metric parse_metric(const std::string& text);

struct CounterRun {
  double value = 0;
  double iterations = 1;
  double time = 0;  ///< The time of one iteration.
};

/// Infers `is_total` and `lower_is_worse`, which the JSON lacks, from each contender's runs.
Metric infer_counter_kind(Metric metric, const std::vector<std::vector<CounterRun>>& contenders);

}  // namespace friends4::bench
