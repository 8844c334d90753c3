#include "case.hpp"

#include <fmt/ranges.h>

namespace friends4::bench {

std::optional<Difference> Case::difference(const Contender& reference, const Contender& rival,
                                           View coarsest) const {
  if (!metric.is_exact()) return judge(costs_of(reference), costs_of(rival), rules, coarsest);
  if (reference.costs.invocations.empty() || rival.costs.invocations.empty()) return std::nullopt;
  return judge_exactly(reference.costs.usual_cost(), rival.costs.usual_cost());
}

std::string name_of(const std::vector<std::string>& parts) {
  return fmt::format("{}", fmt::join(parts, "/"));
}

std::string name_without(std::vector<std::string> parts, std::size_t place) {
  parts[place] = "N";
  if (place == 0 || place + 1 == parts.size())
    parts.erase(parts.begin() + static_cast<long>(place));
  return name_of(parts);
}

void share_alarm_alpha(std::vector<Case>& cases, double alpha) {
  std::size_t pairs = 0;
  for (const Case& each : cases) pairs += each.contenders.size() * (each.contenders.size() - 1) / 2;
  for (Case& each : cases)
    each.rules.alarm_alpha = alpha / static_cast<double>(std::max<std::size_t>(pairs, 1));
}

}  // namespace friends4::bench
