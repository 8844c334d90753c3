// What is compared: the time, an exact count, or a counter of the benchmark's own.
#pragma once

#include <cmath>
#include <stdexcept>
#include <string>

#include "figures.hpp"

namespace friends4::bench {

/// What a counter of 0 is taken for, since changes are ratios.
inline constexpr double next_to_nothing = 1e-9;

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

  [[nodiscard]] double value_of(double cost) const {
    const bool was_zero = is_counter() && std::abs(as_cost(cost) / next_to_nothing - 1) < 1e-6;
    return was_zero ? 0 : as_cost(cost);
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

/// In the metric's own unit, or nothing if it was not measured.
inline std::string cost_text(double cost, const Metric& metric) {
  if (std::isnan(cost)) return "";
  if (metric.is_time()) return duration_text(cost);
  return metric.is_exact() && cost >= 1e4 ? fmt::format("{:.0f}", cost)
                                          : fmt::format("{:.5g}", metric.value_of(cost));
}

/// For a row of a report: "parse", or "parse [allocations]".
inline std::string label_of(const std::string& benchmark, const Metric& metric) {
  return metric.is_time() ? benchmark : benchmark + " [" + metric.name + "]";
}

}  // namespace friends4::bench
