#include <friends4/text.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "bench/report/figures.hpp"
#include "bench/report/html.hpp"
#include "command.hpp"

namespace friends4::bench {
namespace {

using html::Axis;
using Workloads = std::vector<const WorkloadRanking*>;

Axis axis_for(const Workloads& workloads) {
  std::vector<double> times;
  for (const WorkloadRanking* workload : workloads) {
    for (const Entry& entry : workload->entries)
      times.insert(times.end(), {entry.ns_per_board.low, entry.ns_per_board.high});
  }
  return html::time_axis(std::ranges::min(times), std::ranges::max(times));
}

std::string workload_chart(const WorkloadRanking& workload, const Axis& axis) {
  std::string chart =
      fmt::format("<h2>{} <small>{}</small></h2>\n", support::markup_text(workload.name),
                  support::markup_text(workload.size));
  for (const Entry& entry : workload.entries) {
    const std::string standing = standing_of(entry, workload.pick);
    std::string time = duration_text(entry.ns_per_board.value);
    if (time.ends_with("us")) time.replace(time.size() - 2, 1, "µ");
    chart += html::chart_row(
        axis, standing,
        fmt::format("{} <small>{}</small>", support::markup_text(entry.timing.name), standing),
        &entry.ns_per_board,
        fmt::format("{} <small>{}</small>", time, speedup_text(entry.speedup)));
  }
  for (const Timing& timing : workload.unranked) {
    chart += html::chart_row(
        axis, "note", support::markup_text(timing.name), nullptr,
        fmt::format("<small>{}</small>", support::markup_text(timing.why_unranked)));
  }
  return chart + html::axis_row(axis);
}

// Each line has its own dashes, and a leader from its end to its name, so none is told by colour.
std::string size_plot(Workloads sizes) {
  constexpr double left = 48;
  constexpr double right = 240;
  constexpr double bottom = 210;
  constexpr double label_height = 13;
  const auto cells = [](const WorkloadRanking* workload) {
    return static_cast<double>(parse_size(workload->size).area());
  };
  std::ranges::stable_sort(sizes, {}, cells);
  const Axis across{cells(sizes.front()) / 1.01, cells(sizes.back()) * 1.01, true};
  const Axis up = axis_for(sizes);
  const auto x_of = [&](const WorkloadRanking* workload) {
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
  for (const WorkloadRanking* workload : sizes) {
    svg += fmt::format(R"(<text class="note" x="{:.1f}" y="{}" text-anchor="middle">{}</text>)",
                       x_of(workload), bottom + 17, workload->size);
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
    const bool picked = std::ranges::any_of(
        sizes, [&](const WorkloadRanking* each) { return each->pick.name == curve.name; });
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
      support::markup_text(sizes.front()->name), svg);
}

}  // namespace

std::string ranking_page(const Ranking& ranking, const Context& context) {
  std::vector<std::string> sentences = pick_sentences(ranking);
  const std::string title = sentences.back();
  sentences.pop_back();
  std::string body = "<p>";
  for (const std::string& sentence : sentences) body += support::markup_text(sentence) + "<br>\n";
  body +=
      "</p><p class=\"note\">Time for one board on a log scale: further left is faster. Bars are "
      "95% intervals, and the "
      "factor is the speed-up over grid.</p>\n";

  std::map<std::string, Workloads> by_size;
  std::vector<std::string> names;
  std::map<std::string, Workloads> by_name;
  for (const WorkloadRanking& workload : ranking.workloads) {
    by_size[workload.size].push_back(&workload);
    if (!by_name.contains(workload.name)) names.push_back(workload.name);
    by_name[workload.name].push_back(&workload);
  }
  if (by_size.size() > 1 && !ranking.workloads.back().part && !by_size.contains("mixed sizes")) {
    body += "<div class=\"plots\">\n";
    for (const std::string& name : names) body += size_plot(by_name[name]);
    body += "</div>\n";
  }
  for (const WorkloadRanking& workload : ranking.workloads)
    body += workload_chart(workload, axis_for(by_size[workload.size]));
  return html::page(title, body, context);
}

}  // namespace friends4::bench
