// How every report writes its numbers.
#pragma once

#include <fmt/format.h>

#include "bench/stats/difference.hpp"
#include "bench/stats/metric.hpp"
#include "core/support/report/table.hpp"

namespace friends4::bench {

/// Formats a number of about 1 or more with at least three digits: "1.03", "77.3", "1281".
inline std::string three_digits(double value) {
  if (value < 9.995) return fmt::format("{:.2f}", value);
  return fmt::format("{:.{}f}", value, value < 99.95 ? 1 : 0);
}

/// Formats a time with three significant digits and a unit: "281 ns", "32.4 us".
inline std::string duration_text(double nanoseconds) {
  if (nanoseconds < 0.9995) return fmt::format("{:#.3g} ns", nanoseconds);
  double value = nanoseconds;
  for (const std::string_view unit : {"ns", "us", "ms"}) {
    if (value < 999.5) return fmt::format("{} {}", three_digits(value), unit);
    value /= 1000;
  }
  return fmt::format("{:.{}f} s", value, value < 9.995 ? 2 : 0);
}

/// Returns "1 step" or "2 steps".
inline std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

/// Returns "a and b", or for many names "7 cases, from a to g".
inline std::string short_list(const std::vector<std::string>& names, std::string_view noun) {
  if (names.size() <= 4) return support::list_in_words(names);
  return fmt::format("{}, from {} to {}", counted(names.size(), noun), names.front(), names.back());
}

/// Returns "+3.1%" for 0.031. A change too wide for a column gets only a bound.
inline std::string percent_text(double change) {
  return change >= 1e4 ? ">10000x" : fmt::format("{:+.1f}%", 100 * change);
}

inline std::string range_text(const Estimate& change) {
  return percent_text(change.low) + " to " + percent_text(change.high);
}

/// Formats a cost in the metric's own unit. Returns "" if it was not measured.
inline std::string cost_text(double cost, const Metric& metric) {
  if (std::isnan(cost)) return "";
  if (metric.is_time()) return duration_text(cost);
  return metric.is_exact() && cost >= 1e4 ? fmt::format("{:.0f}", cost)
                                          : fmt::format("{:.6g}", metric.value_of(cost));
}

/// Returns the label of a row in a report: "parse", or "parse [allocations]".
inline std::string label_of(const std::string& benchmark, const Metric& metric) {
  return metric.is_time() ? benchmark : benchmark + " [" + metric.name + "]";
}

/// Returns a remark if a coarser view disagrees with the short samples, and otherwise "".
inline std::string view_text(const Difference& difference) {
  if (difference.doubted_by == View::full_runs) return "full runs and short samples disagree";
  if (difference.doubted_by == View::batches)
    return "some invocations were far slower than the rest";
  if (difference.view == View::full_runs) return "by full runs; short samples show another change";
  return difference.view == View::batches ? "by the mean; some invocations are far slower" : "";
}

}  // namespace friends4::bench
