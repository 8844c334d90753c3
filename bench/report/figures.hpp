// How every report writes its numbers.
#pragma once

#include <fmt/format.h>

#include "bench/stats/difference.hpp"
#include "bench/stats/metric.hpp"
#include "core/support/report/table.hpp"

namespace friends4::bench {

/// Three significant digits and a unit: "281 ns", "32.4 us".
inline std::string duration_text(double nanoseconds) {
  if (nanoseconds < 0.9995) return fmt::format("{:#.3g} ns", nanoseconds);
  double value = nanoseconds;
  for (const std::string_view unit : {"ns", "us", "ms"}) {
    if (value < 999.5)
      return fmt::format("{:.{}f} {}", value, value < 9.995 ? 2 : value < 99.95 ? 1 : 0, unit);
    value /= 1000;
  }
  return fmt::format("{:.{}f} s", value, value < 9.995 ? 2 : 0);
}

/// "1 step", "2 steps"
inline std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

/// "a and b", or for many "7 cases, from a to g".
inline std::string briefly(const std::vector<std::string>& names, std::string_view noun) {
  if (names.size() <= 4) return support::list_in_words(names);
  return fmt::format("{}, from {} to {}", counted(names.size(), noun), names.front(), names.back());
}

/// "+3.1%" for 0.031.
inline std::string percent_text(double change) {
  return fmt::format(fmt::runtime(change < 1e4 ? "{:+.1f}%" : "{:+.0e}%"), 100 * change);
}

/// "+3.1% to +4.0%"
inline std::string range_text(const Estimate& change) {
  return percent_text(change.low) + " to " + percent_text(change.high);
}

/// In the metric's own unit, or nothing if it was not measured.
inline std::string cost_text(double cost, const Metric& metric) {
  if (std::isnan(cost)) return "";
  if (metric.is_time()) return duration_text(cost);
  return metric.is_exact() && cost >= 1e4 ? fmt::format("{:.0f}", cost)
                                          : fmt::format("{:.6g}", metric.value_of(cost));
}

/// For a row of a report: "parse", or "parse [allocations]".
inline std::string label_of(const std::string& benchmark, const Metric& metric) {
  return metric.is_time() ? benchmark : benchmark + " [" + metric.name + "]";
}

/// Where short samples have not decided it. Otherwise nothing.
inline std::string view_text(const Difference& difference) {
  if (difference.doubted_by == View::full_runs) return "full runs and short samples disagree";
  if (difference.doubted_by == View::batches)
    return "some invocations were far slower than the rest";
  if (difference.view == View::full_runs) return "by full runs; short samples show another change";
  return difference.view == View::batches ? "by the mean; some invocations are far slower" : "";
}

}  // namespace friends4::bench
