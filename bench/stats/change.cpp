#include "change.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace friends4::bench {

std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, 7> names{"failed", "slower", "unsure", "removed",
                                                  "added",  "same",   "faster"};
  return names[static_cast<std::size_t>(verdict)];
}

Change not_measured(const std::string& name) {
  return {.name = name, .remark = "not measured in the time", .gap = Gap::out_of_time};
}

Estimate from_logarithms(const Estimate& logs) {
  return {std::expm1(std::clamp(logs.value, -30.0, 30.0)), std::expm1(std::min(logs.low, 30.0)),
          std::expm1(logs.high)};
}

Verdict verdict_on(const Estimate& change, double threshold) {
  if (change.low > 0 && change.value > threshold) return Verdict::slower;
  if (change.high < 0 && change.value < -threshold) return Verdict::faster;
  if (change.low >= -threshold && change.high <= threshold) return Verdict::same;
  return Verdict::unsure;
}

// An interval narrows with the square root of the number of measurements.
void say_what_would_settle(Change& open, double threshold, std::string_view more_of) {
  const Estimate& change = *open.change;
  const double reach = std::max(change.high - change.value, change.value - change.low);
  const double size = std::abs(change.value);
  open.shortfall = std::pow(reach / (size > threshold ? size : threshold - size), 2);
  open.remark = open.shortfall < 100 ? fmt::format("it needs about {:.0f}x the {}",
                                                   std::ceil(open.shortfall + 0.5), more_of)
                                     : fmt::format("it needs many times the {}", more_of);
}

}  // namespace friends4::bench
