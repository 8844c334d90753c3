#include <friends4/text.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "bench/report/figures.hpp"
#include "bench/report/html.hpp"
#include "report.hpp"

namespace friends4::bench {
namespace {

using html::Axis;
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
  return html::time_axis(std::ranges::min(times), std::ranges::max(times));
}

std::string time_markup(double nanoseconds) {
  std::string time = duration_text(nanoseconds);
  if (time.ends_with("us")) time.replace(time.size() - 2, 1, "µ");
  return time.replace(time.find(' '), 1, "&nbsp;");
}

// A histogram of the percentiles. Heights are square roots, so that one slow board still shows.
std::string distribution(const Tail& tail, const Axis& axis) {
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
  return fmt::format(
      R"(<svg class="spread" viewBox="0 0 {} 1" preserveAspectRatio="none"><path d="{}"/></svg>)",
      bin_count, bars);
}

std::string workload_chart(const GroupRanking& workload, const Axis& axis, Criterion criterion) {
  std::string chart = fmt::format("<h2>{}</h2>\n", support::markup_text(title_of(workload.group)));
  for (const Entry& entry : workload.entries) {
    const Tail& tail = entry.timing.tail;
    const std::string standing = standing_of(entry, workload.picks.at(criterion));
    const std::string label =
        fmt::format("{} <small>{}<br>p99 {}, max {} at board&nbsp;{}</small>",
                    support::markup_text(entry.timing.name), standing, time_markup(tail.p99()),
                    time_markup(tail.max()), workload.group.places[tail.slowest_board]);
    const std::string figure =
        fmt::format("{} <small>{}<br>peak heap {}B</small>", time_markup(entry.ns_per_board.value),
                    speedup_text(entry.speedup),
                    amount_text(static_cast<double>(entry.timing.memory.peak_bytes)));
    chart += html::chart_row(axis, standing, label, &entry.ns_per_board, figure,
                             distribution(tail, axis));
  }
  for (const Timing& timing : workload.unranked) {
    chart += html::chart_row(
        axis, "note", support::markup_text(timing.name), nullptr,
        fmt::format("<small>{}</small>", support::markup_text(timing.why_unranked)));
  }
  return chart + html::axis_row(axis);
}

// Each line has its own dashes, and a leader from its end to its name, so none is told by colour.
std::string size_plot(Workloads sizes, Criterion criterion) {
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

  std::string svg;
  for (const auto& tick : up.ticks)
    svg += html::grid_line(left, right, y_of(tick.first), tick.second);
  struct Curve {
    std::string name;
    std::string points;
    double x = 0;
    double y = 0;
  };
  std::vector<Curve> curves;
  for (const GroupRanking* workload : sizes) {
    svg += fmt::format(R"(<text class="note" x="{:.1f}" y="{}" text-anchor="middle">{}</text>)",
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
    svg += fmt::format(
        R"(<g class="{0}"><polyline points="{1}" stroke-dasharray="{2}"/><circle cx="{3:.1f}" cy="{4:.1f}" r="2.5"/>)"
        R"(<path d="M{3:.1f} {4:.1f}L{5:.1f} {6:.1f}"/><text x="{5:.1f}" y="{6:.1f}" dx="2" dy="4">{7}</text></g>)",
        picked ? "pick" : "", curve.points, picked ? "none" : dashes[index % dashes.size()],
        curve.x, curve.y, curve.x + (ends_early ? 6 : 20), label_y,
        support::markup_text(curve.name));
  }
  return fmt::format(
      R"(<div><h2>{0} <small>time against size</small></h2><svg viewBox="0 0 350 235" role="img" aria-label="Time for a {0} board against its size">{1}</svg></div>)"
      "\n",
      support::markup_text(sizes.front()->group.name), svg);
}

}  // namespace

std::string report_page(const Report& report) {
  std::string body = "<p>";
  for (const std::string& sentence : findings_of(report))
    body += support::markup_text(sentence) + "<br>\n";
  body +=
      "</p><p class=\"note\">Time for one board on a log scale: further left is faster. The mark "
      "is "
      "the mean, with its 95% interval, and the shading is how the single boards are spread. The "
      "factor is the speed-up over grid.</p>\n";

  std::map<std::string, Workloads> by_size;
  std::vector<std::string> names;
  std::map<std::string, Workloads> by_name;
  for (const GroupRanking& workload : report.ranking.groups) {
    const Group& group = workload.group;
    by_size[group.size].push_back(&workload);
    if (group.from_file) continue;
    if (!by_name.contains(group.name)) names.push_back(group.name);
    by_name[group.name].push_back(&workload);
  }
  body += "<div class=\"plots\">\n";
  for (const std::string& name : names) {
    if (by_name[name].size() > 1) body += size_plot(by_name[name], report.criterion);
  }
  body += "</div>\n";
  for (const GroupRanking& workload : report.ranking.groups)
    body += workload_chart(workload, axis_for(by_size[workload.group.size]), report.criterion);
  return html::page(overall_sentence(report), body, report.context);
}

}  // namespace friends4::bench
