#include <array>

#include "bench/report/charts.hpp"
#include "report.hpp"

namespace friends4::bench::ranking {
namespace {

using charts::Axis;
using charts::Plot;

// Returns an axis for the ratios: logarithmic if they span over a factor of 4, and else linear.
Axis ratio_axis(const RankedCase& ranked) {
  constexpr double widest_interval = 1.2;  // A wider interval is cut off at this factor.
  double low = 1;
  double high = 1;
  for (const Entry& entry : ranked.entries) {
    if (!std::isnormal(entry.ratio.value)) continue;
    low = std::min(low, std::max(entry.ratio.low, entry.ratio.value / widest_interval));
    high = std::max(high, std::min(entry.ratio.high, entry.ratio.value * widest_interval));
  }
  // With 1.25, an interval that dips just under 1x does not extend the axis down to 0.1x.
  if (high > 4 * low) return charts::log_axis(1.25 * low, high, "x");
  // Take an axis of changes, of at least 1% each way, and add 1 to turn them into ratios.
  Axis axis = charts::change_axis(std::min(low - 1, -0.01), std::max(high - 1, 0.01));
  axis.low += 1;
  axis.high += 1;
  for (auto& [value, label] : axis.ticks) label = fmt::format("{:g}x", ++value);
  return axis;
}

// Returns a log axis that covers the row's costs. A cost of 0 counts as 0.1 there.
Axis cost_axis(const SweepRow& row, const Metric& metric) {
  std::vector<double> costs;
  for (const Step& step : row.steps) {
    for (const Entry& entry : step.ranked->entries)
      costs.push_back(metric.value_of(entry.cost) > 0 ? metric.value_of(entry.cost) : 0.1);
  }
  const auto range = std::ranges::minmax(costs);
  return metric.is_time() ? charts::time_axis(range.min, range.max)
                          : charts::log_axis(range.min, range.max, "");
}

struct Curve {
  std::string name;
  std::string points = {};  // For an SVG polyline: "x,y x,y ".
  double x = 0;             // (x, y) is its last point.
  double y = 0;
  bool is_picked = false;
};

std::vector<Curve> curves_top_down(const Plot& plot, const SweepRow& row, const Method& method) {
  std::vector<Curve> all;
  for (const Step& step : row.steps) {
    for (const Entry& entry : step.ranked->entries) {
      if (entry.name == method.wrapper) continue;  // It would hide the one that it calls.
      Curve& curve = find_or_add(all, {entry.name}, &Curve::name);
      curve.x = plot.x(step.number);
      curve.y = plot.y(method.metric.value_of(entry.cost));
      curve.points += fmt::format("{:.1f},{:.1f} ", curve.x, curve.y);
      curve.is_picked |= step.ranked->pick == entry.name;
    }
  }
  std::ranges::sort(all, {}, &Curve::y);
  return all;
}

// Draws each contender's cost along one row of a sweep, on log scales. Each curve has its own
// dashes and a line from its end to its name, so colour is not needed.
Markup row_plot(const SweepRow& row, const Method& method) {
  const Step& first = row.steps.front();
  const Step& last = row.steps.back();
  const double just_past_last = 1.001 * last.number + 1e-9;  // The axis must have some length.
  Axis across{.low = first.number, .high = just_past_last, .logarithmic = first.number > 0};
  for (const Step& step : row.steps) across.ticks.emplace_back(step.number, step.label);
  const Plot plot{.right = 240, .across = across, .up = cost_axis(row, method.metric)};

  constexpr double label_height = 13;
  constexpr std::array dashes{"none", "7 3", "2 2", "10 3 2 3", "4 4"};
  std::map<double, double> lowest_label;  // The y of the last name written at each x.
  Markup svg;
  // Picks and other curves each cycle through the dashes. The first pick is solid.
  std::map<bool, std::size_t> next_dash{{true, 0}, {false, 1}};  // By `is_picked`.
  for (const Curve& curve : curves_top_down(plot, row, method)) {
    // A name goes right of the plot, or below the end of a short curve, and under earlier names.
    const bool ends_early = curve.x < plot.x(last.number);
    double& label_y = lowest_label[curve.x];
    label_y = std::max(curve.y + (ends_early ? 12 : 0), label_y + label_height);
    const char* const dash = dashes[next_dash[curve.is_picked]++ % dashes.size()];
    svg += markup(
        R"(<g class="{0}"><polyline points="{1}" stroke-dasharray="{2}"/><circle cx="{3:.1f}" cy="{4:.1f}" r="2.5"/>)"
        R"(<path d="M{3:.1f} {4:.1f}L{5:.1f} {6:.1f}"/><text x="{5:.1f}" y="{6:.1f}" dx="2" dy="4">{7}<title>{8}</title></text></g>)",
        curve.is_picked ? "pick" : "", curve.points, dash, curve.x, curve.y,
        curve.x + (ends_early ? 6 : 20), label_y, fmt::format("{:.15}", curve.name), curve.name);
  }
  return plot.draw(
      row.name, fmt::format("{} from {} to {}", method.metric.name, first.label, last.label), svg);
}

}  // namespace

Markup case_chart(const RankedCase& ranked, const Method& method) {
  const Axis axis = ratio_axis(ranked);
  Markup chart;
  for (const Entry& entry : ranked.entries) {
    const std::string standing = standing_of(ranked, entry.name);
    const Markup label =
        markup("{} <small>{} {}</small>", entry.name, standing, view_text(entry.behind));
    const Markup figure = markup("{} <small>{}</small>", cost_text(entry.cost, method.metric),
                                 ratio_text(entry.ratio.value));
    chart += charts::chart_row(axis, standing, label, &entry.ratio, figure);
  }
  return chart += charts::axis_row(axis);
}

// Draws the grid of `add_map_of_winners` as an HTML table, with a different hue for each winner.
Markup map_figure(const Grid& winners) {
  constexpr std::size_t golden_angle = 137;  // In degrees. It keeps successive hues far apart.
  std::map<std::string, std::size_t> hues;
  const auto winner_cell = [&](const std::string& text) {
    const std::string name = text.substr(0, text.rfind(tie_mark));
    hues.emplace(name, 210 + golden_angle * hues.size());
    return markup(R"(<td style="--hue:{}">{}</td>)", hues[name], text);
  };
  Markup rows;
  for (const std::vector<std::string>& row : winners) {
    Markup cells;
    for (const std::string& text : row) {
      const bool is_heading = &row == &winners.front() || &text == &row.front() || text.empty();
      cells += is_heading ? markup("<th>{}</th>", text) : winner_cell(text);
    }
    rows += markup("<tr>{}</tr>\n", cells);
  }
  return markup(R"(<div class="table"><table class="map">{}</table></div>)", rows);
}

Markup sweep_plots(const std::vector<Sweep>& sweeps, const Method& method) {
  Markup plots;
  for (const Sweep& sweep : sweeps) {
    for (const SweepRow& row : sweep) plots += row_plot(row, method);
  }
  return markup(R"(<div class="plots">{}</div>)", plots);
}

}  // namespace friends4::bench::ranking
