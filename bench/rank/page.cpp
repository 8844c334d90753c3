#include <friends4/text.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>

#include "bench/report/charts.hpp"
#include "bench/report/figures.hpp"
#include "report.hpp"

namespace friends4::bench {
namespace {

using charts::Axis;
using Workloads = std::vector<const GroupRanking*>;

Axis axis_for(const Workloads& workloads) {
  std::vector<double> times;
  for (const GroupRanking* workload : workloads) {
    for (const Entry& entry : workload->entries) {
      const Tail& tail = entry.timing.tail;
      times.insert(times.end(), {entry.ns_per_board.low, entry.ns_per_board.high,
                                 tail.percentiles.front(), tail.max()});
    }
  }
  return charts::time_axis(std::ranges::min(times), std::ranges::max(times));
}

std::string typeset(double nanoseconds) {
  std::string time = duration_text(nanoseconds);
  if (time.ends_with("us")) time.replace(time.size() - 2, 1, "µ");
  return time.replace(time.find(' '), 1, "\u00A0");
}

// A histogram of the percentiles. Heights are square roots, so that one slow board still shows.
Markup distribution(const Tail& tail, const Axis& axis) {
  constexpr int bin_count = 80;
  std::map<int, double> bins;
  double fullest = 0;
  for (const double time : tail.percentiles) {
    const int bin = std::min(static_cast<int>(axis.percent(time) * bin_count / 100), bin_count - 1);
    fullest = std::max(fullest, ++bins[bin]);
  }
  std::string bars;
  for (const auto& [bin, count] : bins)
    bars += fmt::format("M{} 1h1v-{:.2f}h-1z", bin, std::sqrt(count / fullest));
  return markup(
      R"(<svg class="spread" viewBox="0 0 {} 1" preserveAspectRatio="none"><path d="{}"/></svg>)",
      bin_count, bars);
}

// Each line has its own dashes, and a leader from its end to its name, so none is told by colour.
Markup size_plot(Workloads sizes, Criterion criterion) {
  constexpr double left = 48;
  constexpr double right = 240;
  constexpr double bottom = 210;
  constexpr double label_height = 13;
  const auto cells = [](const GroupRanking* workload) {
    return static_cast<double>(parse_size(workload->group.size).area());
  };
  std::ranges::stable_sort(sizes, {}, cells);
  const Axis across{cells(sizes.front()) / 1.01, cells(sizes.back()) * 1.01, true};
  const Axis up = axis_for(sizes);
  const auto x_of = [&](const GroupRanking* workload) {
    return left + (right - left) * across.percent(cells(workload)) / 100;
  };
  const auto y_of = [&](double time) { return bottom - (bottom - 10) * up.percent(time) / 100; };

  Markup svg;
  for (const auto& tick : up.ticks)
    svg += charts::grid_line(left, right, y_of(tick.first), tick.second);
  struct Curve {
    std::string name;
    std::string points;
    double x = 0;
    double y = 0;
  };
  std::vector<Curve> curves;
  for (const GroupRanking* workload : sizes) {
    svg += markup(R"(<text class="note" x="{:.1f}" y="{}" text-anchor="middle">{}</text>)",
                  x_of(workload), bottom + 17, workload->group.size);
    for (const Entry& entry : workload->entries) {
      if (entry.timing.name == "auto") continue;  // It would hide the one that it uses.
      auto curve = std::ranges::find(curves, entry.timing.name, &Curve::name);
      if (curve == curves.end()) curve = curves.insert(curve, {entry.timing.name, ""});
      curve->x = x_of(workload);
      curve->y = y_of(entry.ns_per_board.value);
      curve->points += fmt::format("{:.1f},{:.1f} ", curve->x, curve->y);
    }
  }
  std::ranges::sort(curves, {}, &Curve::y);
  constexpr std::array dashes{"7 3", "2 2", "10 3 2 3", "4 4"};
  std::map<double, double> lowest_label;
  for (std::size_t index = 0; index < curves.size(); ++index) {
    const Curve& curve = curves[index];
    const bool picked = std::ranges::any_of(sizes, [&](const GroupRanking* each) {
      return each->picks.at(criterion).name == curve.name;
    });
    const bool ends_early = curve.x < x_of(sizes.back());
    double& label_y = lowest_label[curve.x];
    label_y = std::max(curve.y + (ends_early ? 12 : 0), label_y + label_height);
    svg += markup(
        R"(<g class="{0}"><polyline points="{1}" stroke-dasharray="{2}"/><circle cx="{3:.1f}" cy="{4:.1f}" r="2.5"/>)"
        R"(<path d="M{3:.1f} {4:.1f}L{5:.1f} {6:.1f}"/><text x="{5:.1f}" y="{6:.1f}" dx="2" dy="4">{7}</text></g>)",
        picked ? "pick" : "", curve.points, picked ? "none" : dashes[index % dashes.size()],
        curve.x, curve.y, curve.x + (ends_early ? 6 : 20), label_y, curve.name);
  }
  return markup(
      R"(<div><h2>{0} <small>time against size</small></h2><svg viewBox="0 0 350 235" role="img" aria-label="Time for a {0} board against its size">{1}</svg></div>)"
      "\n",
      sizes.front()->group.name, svg);
}

}  // namespace

Markup size_plots(const Report& report) {
  nlohmann::ordered_map<std::string, Workloads> by_name;
  for (const GroupRanking& workload : report.ranking.groups) {
    if (!workload.group.from_file) by_name[workload.group.name].push_back(&workload);
  }
  Markup plots;
  for (const auto& [name, sizes] : by_name) {
    if (sizes.size() > 1) plots += size_plot(sizes, report.criterion);
  }
  return markup(
      R"({}<div class="plots">{}</div>)",
      charts::caption("Time for one board on a log scale: further left is faster. The mark is "
                      "the mean, with its 95% interval, and the shading is how the single boards "
                      "are spread. The factor is the speed-up over grid."),
      plots);
}

Markup workload_chart(const Report& report, const GroupRanking& workload) {
  Workloads of_this_size;
  for (const GroupRanking& each : report.ranking.groups) {
    if (each.group.size == workload.group.size) of_this_size.push_back(&each);
  }
  const Axis axis = axis_for(of_this_size);
  Markup chart;
  for (const Entry& entry : workload.entries) {
    const Tail& tail = entry.timing.tail;
    const std::string standing = standing_of(entry, workload.picks.at(report.criterion));
    const Markup label = markup("{} <small>{}<br>p99 {}, max {} at board&nbsp;{}</small>",
                                entry.timing.name, standing, typeset(tail.p99()),
                                typeset(tail.max()), workload.group.places[tail.slowest_board]);
    const Markup figure = markup("{} <small>{}<br>peak heap {}B</small>",
                                 typeset(entry.ns_per_board.value), speedup_text(entry.speedup),
                                 amount_text(static_cast<double>(entry.timing.memory.peak_bytes)));
    chart += charts::chart_row(axis, standing, label, &entry.ns_per_board, figure,
                               distribution(tail, axis));
  }
  return chart += charts::axis_row(axis);
}

}  // namespace friends4::bench
