#include <algorithm>
#include <array>

#include "bench/report/charts.hpp"
#include "core/support/mapped.hpp"
#include "report.hpp"

namespace friends4::bench::ranking {
namespace {

using charts::Axis;

// Close contenders get a scale on which a percent shows.
Axis ratio_axis(const RankedCase& ranked) {
  double low = 1;
  double high = 1;
  for (const Entry& entry : ranked.entries) {
    if (!std::isnormal(entry.ratio.value)) continue;
    low = std::min(low, std::max(entry.ratio.low, entry.ratio.value / 1.2));
    high = std::max(high, std::min(entry.ratio.high, entry.ratio.value * 1.2));
  }
  // An interval that just crosses a power of ten is not worth another.
  if (high > 4 * low) return charts::log_axis(1.25 * low, high, "x");
  Axis axis = charts::change_axis(std::min(low - 1, -0.01), std::max(high - 1, 0.01));
  ++axis.low;
  ++axis.high;
  for (auto& [place, label] : axis.ticks) label = fmt::format("{:g}x", ++place);
  return axis;
}

Axis cost_axis(const SweepRow& line, const Metric& metric) {
  std::vector<double> costs;
  for (const Step& step : line.steps) {
    for (const Entry& entry : step.ranked->entries)
      costs.push_back(metric.value_of(entry.cost) > 0 ? metric.value_of(entry.cost) : 0.1);
  }
  const auto range = std::ranges::minmax(costs);
  return metric.is_time() ? charts::time_axis(range.min, range.max)
                          : charts::log_axis(range.min, range.max, "");
}

/// Each contender's cost along one line, on log scales.
class Plot {
 public:
  Plot(const SweepRow& line, const Method& method)
      : line_(line), method_(method), up_(cost_axis(line, method.metric)) {}

  [[nodiscard]] Markup figure() const {
    Markup svg = step_labels();
    for (const auto& [cost, label] : up_.ticks)
      svg += charts::grid_line(left, right, y_of(cost), label);
    svg += curves();
    return markup(
        R"(<div><h2>{0} <small>{1} from {2} to {3}</small></h2><svg viewBox="0 0 350 235" role="img" aria-label="The {1} of each contender">{4}</svg></div>)"
        "\n",
        line_.name, method_.metric.name, line_.steps.front().label, line_.steps.back().label, svg);
  }

 private:
  static constexpr double left = 48;
  static constexpr double right = 240;
  static constexpr double bottom = 210;

  struct Curve {
    std::string name;
    std::string points = {};
    double x = 0;
    double y = 0;
    bool is_picked = false;
  };

  [[nodiscard]] double x_of(const Step& step) const {
    const double first = line_.steps.front().number;
    const Axis across{first, 1.001 * line_.steps.back().number + 1e-9, first > 0};
    return left + (right - left) * across.percent(step.number) / 100;
  }
  [[nodiscard]] double y_of(double cost) const {
    return bottom - (bottom - 10) * up_.percent(cost) / 100;
  }

  // From the right, leaving out those that would touch.
  [[nodiscard]] Markup step_labels() const {
    constexpr double half_letter = 3.6;
    Markup labels;
    double free_up_to = INFINITY;
    for (auto step = line_.steps.rbegin(); step != line_.steps.rend(); ++step) {
      const double reach = half_letter * static_cast<double>(step->label.size() + 1);
      if (x_of(*step) + reach > free_up_to) continue;
      free_up_to = x_of(*step) - reach;
      labels += markup(R"(<text class="note" x="{:.1f}" y="{}" text-anchor="middle">{}</text>)",
                       x_of(*step), bottom + 17, step->label);
    }
    return labels;
  }

  [[nodiscard]] std::vector<Curve> highest_first() const {
    std::vector<Curve> all;
    for (const Step& step : line_.steps) {
      for (const Entry& entry : step.ranked->entries) {
        if (entry.name == method_.wrapper) continue;  // It would hide the one that it calls.
        auto curve = std::ranges::find(all, entry.name, &Curve::name);
        if (curve == all.end()) curve = all.insert(curve, {entry.name});
        curve->x = x_of(step);
        curve->y = y_of(method_.metric.value_of(entry.cost));
        curve->points += fmt::format("{:.1f},{:.1f} ", curve->x, curve->y);
        curve->is_picked |= step.ranked->pick == entry.name;
      }
    }
    std::ranges::sort(all, {}, &Curve::y);
    return all;
  }

  // Each has its own dashes, and a leader from its end to its name, so none is told by colour.
  [[nodiscard]] Markup curves() const {
    constexpr double label_height = 13;
    constexpr std::array dashes{"none", "7 3", "2 2", "10 3 2 3", "4 4"};
    std::map<double, double> lowest_label;
    Markup svg;
    std::map<bool, std::size_t> drawn{{true, 0}, {false, 1}};  // The first pick is solid.
    for (const Curve& curve : highest_first()) {
      const bool ends_early = curve.x < x_of(line_.steps.back());
      double& label_y = lowest_label[curve.x];
      label_y = std::max(curve.y + (ends_early ? 12 : 0), label_y + label_height);
      svg += markup(
          R"(<g class="{0}"><polyline points="{1}" stroke-dasharray="{2}"/><circle cx="{3:.1f}" cy="{4:.1f}" r="2.5"/>)"
          R"(<path d="M{3:.1f} {4:.1f}L{5:.1f} {6:.1f}"/><text x="{5:.1f}" y="{6:.1f}" dx="2" dy="4">{7}<title>{8}</title></text></g>)",
          curve.is_picked ? "pick" : "", curve.points,
          dashes[drawn[curve.is_picked]++ % dashes.size()], curve.x, curve.y,
          curve.x + (ends_early ? 6 : 20), label_y, fmt::format("{:.15}", curve.name), curve.name);
    }
    return svg;
  }

  const SweepRow& line_;
  const Method& method_;
  Axis up_;
};

}  // namespace

Markup case_chart(const RankedCase& ranked, const Method& method) {
  const Axis axis = ratio_axis(ranked);
  Markup chart;
  for (const Entry& entry : ranked.entries) {
    const std::string standing = standing_of(ranked, entry.name);
    chart += charts::chart_row(
        axis, standing,
        markup("{} <small>{} {}</small>", entry.name, standing, view_text(entry.behind)),
        &entry.ratio,
        markup("{} <small>{}</small>", cost_text(entry.cost, method.metric),
               ratio_text(entry.ratio.value)));
  }
  return chart += charts::axis_row(axis);
}

// Each winner has a tint, beside its name.
Markup map_figure(const WinnerMap& map) {
  constexpr std::size_t between_hues = 137;
  std::map<std::string, std::size_t> hues;
  Markup rows;
  for (const std::vector<std::string>& row : map) {
    Markup cells;
    for (const std::string& text : row) {
      const std::string name = text.substr(0, text.rfind(tie_mark));
      const bool is_heading = &row == &map.front() || &text == &row.front() || text.empty();
      cells +=
          is_heading
              ? markup("<th>{}</th>", text)
              : markup(R"(<td style="--hue:{}">{}</td>)",
                       hues.emplace(name, 210 + between_hues * hues.size()).first->second, text);
    }
    rows += markup("<tr>{}</tr>\n", cells);
  }
  return markup(R"(<div class="table"><table class="map">{}</table></div>)", rows);
}

Markup sweep_plots(const std::vector<Sweep>& sweeps, const Method& method) {
  Markup plots;
  for (const Sweep& sweep : sweeps) {
    for (const SweepRow& line : sweep) plots += Plot(line, method).figure();
  }
  return markup(R"(<div class="plots">{}</div>)", plots);
}

}  // namespace friends4::bench::ranking
