// A differential flame graph for each benchmark, as nested boxes, so that its text stays legible at
// any width.
#include <algorithm>

#include "bench/report/charts.hpp"
#include "bench/report/figures.hpp"
#include "explain.hpp"

namespace friends4::bench {
namespace {

/// What the boxes of one graph are measured against.
struct FlameScale {
  double old_nanoseconds;
  double least_coloured;  // A smaller change may be noise.
};

Markup flame_box(const FlameNode& node, double parent_nanoseconds, FlameScale scale) {
  constexpr double faintest = 20;
  constexpr double strongest = 65;  // The text must stay legible.
  const double change = node.new_nanoseconds - node.old_nanoseconds;
  const double growth = change / scale.old_nanoseconds;
  const char* const kind = std::abs(growth) < scale.least_coloured ? ""
                           : growth > 0                            ? "grew"
                                                                   : "shrank";
  const double own_change = std::abs(change) / std::max(node.old_nanoseconds, node.new_nanoseconds);
  Markup callees;
  for (const FlameNode& callee : node.callees) {
    if (callee.new_nanoseconds > 0) callees += flame_box(callee, node.new_nanoseconds, scale);
  }
  // A narrow box has no room to wrap its name in.
  const bool is_wide = node.new_nanoseconds > scale.old_nanoseconds / 6;
  const bool has_room = node.new_nanoseconds > scale.old_nanoseconds / 40;
  const Markup label =
      is_wide ? charts::breakable(node.name) : markup("{}", has_room ? node.name : "");
  return markup(
      R"(<div class="frame" style="width:{0:.2f}%"><span class="{1}{2}" style="--tint:{3:.0f}%" title="{4}, with all that it calls: {5} → {6}">{7}</span><div>{8}</div></div>)",
      100 * node.new_nanoseconds / parent_nanoseconds, kind, is_wide ? " wide" : "",
      std::min(faintest + 100 * own_change, strongest), node.name,
      duration_text(node.old_nanoseconds), duration_text(node.new_nanoseconds), label, callees);
}

Markup flame_graph(const BenchmarkGrowth& benchmark, Subject subject) {
  // The widest interval of any function shows how large the noise is.
  const std::vector<Growth>& leading = benchmark.causes.leading();
  double least_coloured = leading.empty() || subject == Subject::one ? INFINITY : 0.01;
  for (const Growth& each : leading) {
    if (each.is_sure())
      least_coloured = std::max(least_coloured, each.time->growth.value - each.time->growth.low);
  }
  const FlameNode& root = *benchmark.flame;
  return markup("<div class=\"flame\">{}</div>\n",
                flame_box(root, root.new_nanoseconds, {root.old_nanoseconds, least_coloured}));
}

Markup growth_chart(const Breakdown& parts, const char* caption) {
  constexpr std::size_t most_rows = 5;
  std::vector<Growth> rows;
  for (std::vector<Growth> growths : {parts.grew, parts.shrank}) {
    std::erase_if(growths, std::not_fn(&Growth::is_sure));
    std::copy_n(growths.begin(), std::min(growths.size(), most_rows), std::back_inserter(rows));
  }
  if (rows.empty()) return {};
  double lowest = 0;
  double highest = 0;
  for (const Growth& each : rows) {
    lowest = std::min(lowest, each.time->growth.low);
    highest = std::max(highest, each.time->growth.high);
  }
  const charts::Axis axis = charts::change_axis(lowest, highest);
  Markup chart = charts::caption(caption);
  for (const Growth& each : rows) {
    const Estimate& growth = each.time->growth;
    chart += charts::chart_row(
        axis, growth.value > 0 ? "slower" : "faster", charts::breakable(each.name), &growth,
        markup("{}<br><small>{}</small>", percent_text(growth.value), range_text(growth)));
  }
  return chart += charts::axis_row(axis);
}

}  // namespace

Markup time_figures(const BenchmarkGrowth& benchmark, Subject subject) {
  if (subject == Subject::one)
    return markup("{}{}",
                  charts::caption("Each box is a function, with those that it calls under it, and "
                                  "is as wide as its time."),
                  flame_graph(benchmark, subject));
  const Markup caption = charts::caption(
      "Each box below is a function, with those that it "
      "calls under it, and is as wide as its time in NEW. Orange grew and blue shrank. Point at a "
      "box for its times.");
  return markup(
      "{}{}{}{}",
      growth_chart(benchmark.causes.functions, "By function, as a part of OLD's whole time:"),
      growth_chart(benchmark.causes.lines, "The same by line:"), caption,
      flame_graph(benchmark, subject));
}

}  // namespace friends4::bench
