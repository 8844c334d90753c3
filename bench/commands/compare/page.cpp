#include "bench/report/charts.hpp"
#include "compare.hpp"

namespace friends4::bench {
namespace {

// The axis spans at least three thresholds each way, and every interval that is not very wide.
charts::Axis change_axis(const Comparison& comparison) {
  const double unit = std::max(comparison.threshold, 0.001);
  double low = -3 * unit;
  double high = 3 * unit;
  for (const Change& each : comparison.changes) {
    if (!each.estimate) continue;
    const double margin = std::abs(each.estimate->value) + 4 * unit;
    low = std::min(low, std::max(each.estimate->low, each.estimate->value - margin));
    high = std::max(high, std::min(each.estimate->high, each.estimate->value + margin));
  }
  return charts::change_axis(low, high);
}

}  // namespace

Markup comparison_chart(const Comparison& comparison) {
  const charts::Axis axis = change_axis(comparison);
  Markup chart = charts::caption(
      "The change, the worst first: further right is worse. Each bar is a 90% interval, "
      "the shaded band is the threshold, and each dot is one invocation.");
  chart += charts::axis_row(axis);
  for (const Change& each : comparison.changes) {
    Markup background =
        markup(R"(<i class="band" style="left:{:.2f}%;right:{:.2f}%"></i>)",
               axis.percent(-each.rules.threshold), 100 - axis.percent(each.rules.threshold));
    constexpr std::size_t most_dots = 100;
    for (std::size_t dot = 0; dot < std::min(each.invocations.size(), most_dots); ++dot) {
      const double change = std::expm1(each.invocations[dot]);
      background += markup(R"(<i class="dot" style="left:{:.1f}%"></i>)", axis.percent(change));
    }
    const Markup figure =
        markup("{} {}<br><small>{}</small>", verdict_text(each),
               each.estimate ? percent_text(each.estimate->value) : "", interval_text(each));
    std::string costs = cost_text(each.old_cost, each.metric);
    if (!costs.empty()) costs += " → " + cost_text(each.new_cost, each.metric);
    const Markup label =
        markup("{}<br><small>{} {}</small>", charts::breakable(label_of(each.name, each.metric)),
               costs, row_remark(each, comparison.threshold));
    chart += charts::chart_row(axis, name_of(each.verdict), label,
                               each.estimate ? &*each.estimate : nullptr, figure, background);
  }
  return chart += charts::axis_row(axis);
}

}  // namespace friends4::bench
