#include "settings.hpp"

#include <fmt/format.h>

#include "bench/run/names.hpp"
#include "core/project/pattern.hpp"

namespace friends4::bench {

// The default is 2%, but 0 for allocations: even one more is a real change.
double Settings::usual_threshold(const Metric& metric) const {
  return threshold_percent.value_or(metric.name == "allocations" ? 0 : 2) / 100;
}

void Settings::set_rules(std::vector<Case>& cases) const {
  const auto threshold_in = [](const Settings& settings, const Case& task) {
    for (const Threshold& each : settings.thresholds) {
      if (Pattern(each.pattern).selects({task.name(), without_duplicate_number(task.name())}))
        return each.percent / 100;
    }
    return settings.usual_threshold(task.metric);
  };
  for (Case& task : cases) {
    task.rules.threshold = threshold_in(*this, task);
    // The base revision's threshold holds if it is lower, so a change cannot loosen its own gate.
    if (base) task.rules.threshold = std::min(task.rules.threshold, threshold_in(*base, task));
    task.rules.precision = precision;
  }
  share_alarm_alpha(cases, alpha);
}

Budget budget_for(const std::vector<std::string>& benchmarks, const Settings& settings) {
  if (settings.seconds > 0) return {settings.seconds, settings.seconds};
  constexpr double seconds_per_benchmark = 2;
  constexpr double min_times_per_benchmark = 30;  // With a MinTime, this allows ten samples a side.
  constexpr double least_overtime = 150;
  double usual = settings.least_seconds;
  for (const std::string& name : benchmarks)
    usual += std::max(seconds_per_benchmark, min_times_per_benchmark * min_seconds_of(name));
  return {usual, usual + std::max(usual, least_overtime)};
}

std::string budget_text(const Budget& budget) {
  if (budget.usual == budget.limit) return fmt::format("up to {:g} s", std::ceil(budget.limit));
  return fmt::format("about {:.0f} s, and at most {:.0f} s", budget.usual, budget.limit);
}

}  // namespace friends4::bench
