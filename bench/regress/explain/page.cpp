// A differential flame graph for each benchmark, as nested boxes, so that its text stays legible at
// any width.
#include <fmt/core.h>

#include <algorithm>

#include "bench/report/figures.hpp"
#include "bench/report/html.hpp"
#include "explain.hpp"

namespace friends4::bench {
namespace {

/// What the boxes of one graph are measured against.
struct FlameScale {
  double old_nanoseconds;
  double least_coloured;  // A smaller change may be noise.
};

std::string flame_box(const FlameNode& node, double parent_nanoseconds, FlameScale scale) {
  constexpr double faintest = 20;
  constexpr double strongest = 65;  // The text must stay legible.
  const double change = node.new_nanoseconds - node.old_nanoseconds;
  const double growth = change / scale.old_nanoseconds;
  const char* const kind = std::abs(growth) < scale.least_coloured ? ""
                           : growth > 0                            ? "grew"
                                                                   : "shrank";
  const double own_change = std::abs(change) / std::max(node.old_nanoseconds, node.new_nanoseconds);
  std::string callees;
  for (const FlameNode& callee : node.callees) {
    if (callee.new_nanoseconds > 0) callees += flame_box(callee, node.new_nanoseconds, scale);
  }
  return fmt::format(
      R"(<div class="frame" style="width:{0:.2f}%"><span class="{1}" style="--tint:{2:.0f}%" title="{3}: {4} → {5}, {6} of the whole">{3}{7}</span><div>{8}</div></div>)",
      100 * node.new_nanoseconds / parent_nanoseconds, kind,
      std::min(faintest + 100 * own_change, strongest), support::markup_text(node.name),
      duration_text(node.old_nanoseconds), duration_text(node.new_nanoseconds),
      percent_text(growth), *kind != 0 ? " <b>" + percent_text(growth) + "</b>" : "", callees);
}

std::string flame_graph(const BenchmarkGrowth& benchmark) {
  // The widest interval of any function shows how large the noise is.
  double least_coloured = benchmark.grew() ? 0.01 : INFINITY;
  for (const Growth& each : benchmark.functions) {
    if (each.time)
      least_coloured = std::max(least_coloured, each.time->growth.value - each.time->growth.low);
  }
  const FlameNode& root = *benchmark.flame;
  return fmt::format("<div class=\"flame\">{}</div>\n",
                     flame_box(root, root.new_nanoseconds, {root.old_nanoseconds, least_coloured}));
}

std::string growth_chart(const BenchmarkGrowth& benchmark) {
  constexpr std::size_t most_rows = 5;
  std::vector<Growth> rows;
  for (std::vector<Growth> growths : {benchmark.functions, benchmark.lines}) {
    std::erase_if(growths, std::not_fn(&Growth::time_grew));
    std::copy_n(growths.begin(), std::min(growths.size(), most_rows), std::back_inserter(rows));
  }
  if (rows.empty()) return "<p>The time of no function is shown to have grown.</p>\n";
  double highest = 0;
  for (const Growth& each : rows) highest = std::max(highest, each.time->growth.high);
  const html::Axis axis = html::change_axis(0, highest);
  std::string chart;
  for (const Growth& each : rows) {
    const Estimate& growth = each.time->growth;
    chart += html::chart_row(
        axis, "slower", support::markup_text(each.name), &growth,
        fmt::format("{}<br><small>{}</small>", percent_text(growth.value), range_text(growth)));
  }
  return chart + html::axis_row(axis);
}

}  // namespace

std::string explanation_page(const Explanation& explanation, const Context& context) {
  std::string body;
  for (const std::string& warning : explanation.warnings)
    body += fmt::format("<p><strong>{}</strong></p>\n", support::markup_text(warning));
  body +=
      "<p class=\"note\">Growth is a part of OLD's whole time. In a flame graph each box is a "
      "function, with "
      "those that it calls below it, and is as wide as its time in NEW. Orange grew and blue "
      "shrank. "
      "Point at a box for its times.</p>\n";
  for (const BenchmarkGrowth& benchmark : explanation.benchmarks) {
    body += fmt::format("<h2>{}</h2>\n", support::markup_text(benchmark.name));
    body += benchmark.flame ? growth_chart(benchmark) + flame_graph(benchmark)
                            : "<p>Its time was not sampled.</p>\n";
  }
  const bool any_grew = std::ranges::any_of(explanation.benchmarks, &BenchmarkGrowth::grew);
  return html::page(
      any_grew ? "What grew most: " + explanation.functions.front().name : "No function grew", body,
      context);
}

}  // namespace friends4::bench
