// How every report writes its numbers.
#pragma once

#include <fmt/format.h>

#include "core/support/report/table.hpp"
#include "statistics.hpp"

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
inline std::string percent_text(double change) { return fmt::format("{:+.1f}%", 100 * change); }

/// "+3.1% to +4.0%"
inline std::string range_text(const Estimate& change) {
  return percent_text(change.low) + " to " + percent_text(change.high);
}

}  // namespace friends4::bench
