// Draws a differential flame graph as nested boxes, so that its text stays legible at any width.
#include <algorithm>

#include "bench/report/charts.hpp"
#include "bench/report/figures.hpp"
#include "explain.hpp"

namespace friends4::bench {
namespace {

// Draws a function's box with its callees under it. `old_total` is OLD's whole time. A box is
// coloured if its change is at least `least_coloured` of that, and more strongly for a larger one.
Markup flame_box(const FlameNode& node, double parent_nanoseconds, double old_total,
                 double least_coloured) {
  constexpr double faintest_tint = 20;
  constexpr double strongest_tint = 65;  // The text must stay legible.
  const double change = node.new_nanoseconds - node.old_nanoseconds;
  const char* colour = change > 0 ? "grew" : "shrank";
  if (std::abs(change) / old_total < least_coloured) colour = "";
  const double fraction = std::abs(change) / std::max(node.old_nanoseconds, node.new_nanoseconds);
  Markup callees;
  for (const FlameNode& callee : node.callees) {
    if (callee.new_nanoseconds > 0)
      callees += flame_box(callee, node.new_nanoseconds, old_total, least_coloured);
  }
  // A wide box wraps its name, a narrow one does not, and a very narrow one shows no name.
  const bool is_wide = node.new_nanoseconds > old_total / 6;
  const bool shows_name = node.new_nanoseconds > old_total / 40;
  const Markup label =
      is_wide ? charts::breakable(node.name) : markup("{}", shows_name ? node.name : "");
  return markup(
      R"(<div class="frame" style="width:{0:.2f}%"><span class="{1}{2}" style="--tint:{3:.0f}%" title="{4}, with all that it calls: {5} → {6}">{7}</span><div>{8}</div></div>)",
      100 * node.new_nanoseconds / parent_nanoseconds, colour, is_wide ? " wide" : "",
      std::min(faintest_tint + 100 * fraction, strongest_tint), node.name,
      duration_text(node.old_nanoseconds), duration_text(node.new_nanoseconds), label, callees);
}

}  // namespace

Markup flame_graph(const BenchmarkGrowth& benchmark, Subject subject) {
  // A box is coloured only if its change exceeds both 1% and the noise, which is taken to be the
  // widest margin of error among the sure causes. With no cause or only one side, none is coloured.
  const std::vector<Growth>& causes = benchmark.causes.main_causes();
  double least_coloured = causes.empty() || subject == Subject::one_side ? INFINITY : 0.01;
  for (const Growth& each : causes) {
    if (each.is_sure())
      least_coloured = std::max(least_coloured, each.time->growth.value - each.time->growth.low);
  }
  const std::string legend =
      subject == Subject::one_side
          ? "."
          : " in NEW. Orange grew and blue shrank. Point at a box for its times.";
  const Markup caption = charts::caption(
      "Each box is a function, with those that it calls under it, and is as wide as its time" +
      legend);
  const FlameNode& root = *benchmark.flame;
  return markup("{}<div class=\"flame\">{}</div>\n", caption,
                flame_box(root, root.new_nanoseconds, root.old_nanoseconds, least_coloured));
}

}  // namespace friends4::bench
