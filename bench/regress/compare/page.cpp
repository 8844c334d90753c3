#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bench/report/figures.hpp"
#include "bench/report/html.hpp"
#include "comparison.hpp"

namespace friends4::bench {
namespace {

// Wide enough for every change and for the threshold. A very wide interval runs off its end.
html::Axis change_axis(const Comparison& comparison) {
  const double unit = std::max(comparison.threshold, 0.001);
  double low = -2 * unit;
  double high = 2 * unit;
  for (const Change& each : comparison.changes) {
    if (!each.change) continue;
    const double margin = std::abs(each.change->value) + 4 * unit;
    low = std::min(low, std::max(each.change->low, each.change->value - margin));
    high = std::max(high, std::min(each.change->high, each.change->value + margin));
  }
  return html::change_axis(low, high);
}

}  // namespace

std::string comparison_page(const Comparison& comparison) {
  std::string body = fmt::format("<p>{}</p>\n", support::markup_text(method_sentence(comparison)));
  for (const std::string& warning : comparison.warnings)
    body += fmt::format("<p><strong>{}</strong></p>\n", support::markup_text(warning));
  body +=
      "<p class=\"note\">The change, the worst first: further right is worse. Bars are "
      "intervals that all hold "
      "together 99% of the time, and the shaded band is the threshold.</p>\n";

  const html::Axis axis = change_axis(comparison);
  body += html::axis_row(axis);
  for (const Change& each : comparison.changes) {
    const std::string band =
        fmt::format(R"(<i class="band" style="left:{:.2f}%;right:{:.2f}%"></i>)",
                    axis.percent(-each.threshold), 100 - axis.percent(each.threshold));
    const std::string figure =
        fmt::format("{} {}<br><small>{}</small>", name_of(each.verdict),
                    each.change ? percent_text(each.change->value) : "", interval_text(each));
    const std::string times =
        !std::isnan(each.old_cost)
            ? cost_text(each.old_cost, each.metric) + " → " + cost_text(each.new_cost, each.metric)
            : "";
    const std::string label = support::markup_text(label_of(each.name, each.metric)) +
                              fmt::format("<br><small>{} {}</small>", times,
                                          support::markup_text(row_remark(each, comparison)));
    body += html::chart_row(axis, name_of(each.verdict), label,
                            each.change ? &*each.change : nullptr, figure, band);
  }
  return html::page(
      fmt::format("Benchmarks: {}. {}", heading_of(comparison), summary_sentence(comparison)),
      body + html::axis_row(axis), comparison.context);
}

}  // namespace friends4::bench
