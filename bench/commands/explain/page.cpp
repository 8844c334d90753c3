// Draws a differential flame graph as nested boxes, so that its text stays legible at any width.
#include <algorithm>

#include "bench/report/charts.hpp"
#include "bench/report/figures.hpp"
#include "explain.hpp"

namespace friends4::bench {
namespace {

// `whole` is the time of OLD. A growth of less than `least_coloured` of it is not coloured.
Markup flame_box(const FlameNode& node, double parent_nanoseconds, double whole,
                 double least_coloured) {
  constexpr double faintest = 20;
  constexpr double strongest = 65;  // The text must stay legible.
  const double change = node.new_nanoseconds - node.old_nanoseconds;
  const char* kind = change > 0 ? "grew" : "shrank";
  if (std::abs(change) / whole < least_coloured) kind = "";
  const double own_change = std::abs(change) / std::max(node.old_nanoseconds, node.new_nanoseconds);
  Markup callees;
  for (const FlameNode& callee : node.callees) {
    if (callee.new_nanoseconds > 0)
      callees += flame_box(callee, node.new_nanoseconds, whole, least_coloured);
  }
  // A narrow box has no room to wrap its name in.
  const bool is_wide = node.new_nanoseconds > whole / 6;
  const bool has_room = node.new_nanoseconds > whole / 40;
  const Markup label =
      is_wide ? charts::breakable(node.name) : markup("{}", has_room ? node.name : "");
  return markup(
      R"(<div class="frame" style="width:{0:.2f}%"><span class="{1}{2}" style="--tint:{3:.0f}%" title="{4}, with all that it calls: {5} → {6}">{7}</span><div>{8}</div></div>)",
      100 * node.new_nanoseconds / parent_nanoseconds, kind, is_wide ? " wide" : "",
      std::min(faintest + 100 * own_change, strongest), node.name,
      duration_text(node.old_nanoseconds), duration_text(node.new_nanoseconds), label, callees);
}

}  // namespace

Markup flame_graph(const BenchmarkGrowth& benchmark, Subject subject) {
  // The widest interval of any function shows how large the noise is.
  const std::vector<Growth>& leading = benchmark.causes.leading();
  double least_coloured = leading.empty() || subject == Subject::one ? INFINITY : 0.01;
  for (const Growth& each : leading) {
    if (each.is_sure())
      least_coloured = std::max(least_coloured, each.time->growth.value - each.time->growth.low);
  }
  const std::string legend =
      subject == Subject::one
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
