#include <algorithm>

#include "bench/report/charts.hpp"
#include "bench/report/figures.hpp"
#include "history.hpp"

namespace friends4::bench {
namespace {

Markup plot(const History& history, const Timeline& line) {
  constexpr double left = 40;
  constexpr double right = 344;
  constexpr double top = 16;
  constexpr double bottom = 180;
  double low = -history.visible_change();
  double high = history.visible_change();
  for (const auto& entry : line.points) {
    low = std::min(low, entry.second.value_or(Estimate{}).value - history.visible_change() / 2);
    high = std::max(high, entry.second.value_or(Estimate{}).value + history.visible_change() / 2);
  }
  const charts::Axis axis = charts::change_axis(low, high);
  const auto x_of = [&](std::size_t commit) {
    return left + (right - left) * static_cast<double>(commit) /
                      static_cast<double>(history.commits.size() - 1);
  };
  const auto y_of = [&](double change) {
    return bottom - (bottom - top) * axis.percent(change) / 100;
  };
  const auto kind_of = [](const Move& move) { return move.change.value > 0 ? "slower" : "faster"; };

  Markup svg = markup(
      R"(<g class="note"><text x="{0}" y="{2}">{3:.10}</text><text x="{1}" y="{2}" text-anchor="end">{4:.10}</text></g>)",
      left, right, bottom + 16, history.commits.front().id, history.commits.back().id);
  for (const auto& tick : axis.ticks)
    svg += charts::grid_line(left, right, y_of(tick.first), tick.second);
  const auto label = [&](const Move& move, double x, std::string_view word) {
    return markup(R"(<text x="{:.1f}" y="11" text-anchor="middle">{}{}</text>)",
                  std::min(x, right - 20), word, percent_text(move.change.value));
  };
  for (const Move& drift : line.drifts) {
    svg += markup(
        R"(<g class="{}"><rect class="drift" x="{:.1f}" width="{:.1f}" y="{}" height="{}"/>{}</g>)",
        kind_of(drift), x_of(drift.from), x_of(drift.to) - x_of(drift.from), top, bottom - top,
        label(drift, (x_of(drift.from) + x_of(drift.to)) / 2, "drift "));
  }
  for (const Move& step : line.steps) {
    svg += markup(
        R"(<g class="{0}"><line class="step" x1="{1:.1f}" x2="{1:.1f}" y1="{2}" y2="{3}"/>{4}</g>)",
        kind_of(step), x_of(step.to), top, bottom, label(step, x_of(step.to), ""));
  }

  // The band and the line join neighbouring points, and break at a gap. The marks go on top.
  Markup marks;
  const std::pair<const std::size_t, std::optional<Estimate>>* before = nullptr;
  for (const auto& entry : line.points) {
    const double x = x_of(entry.first);
    const std::optional<Estimate>& point = entry.second;
    if (point && before != nullptr) {
      svg += markup(
          R"(<polygon points="{0:.1f},{2:.1f} {1:.1f},{3:.1f} {1:.1f},{4:.1f} {0:.1f},{5:.1f}"/><polyline points="{0:.1f},{6:.1f} {1:.1f},{7:.1f}"/>)",
          x_of(before->first), x, y_of(before->second->low), y_of(point->low), y_of(point->high),
          y_of(before->second->high), y_of(before->second->value), y_of(point->value));
    }
    marks += markup(
        R"(<g><title>{0}: {1}</title><rect x="{2:.1f}" width="10" height="{3}" opacity="0"/><circle cx="{4:.1f}" cy="{5:.1f}" r="2.2" stroke="currentColor" fill="{6}"/></g>)",
        history.commits[entry.first].title(), point ? percent_text(point->value) : "a gap", x - 5,
        bottom, x, point ? y_of(point->value) : bottom, point ? "currentColor" : "none");
    before = point ? &entry : nullptr;
  }
  return markup(
      R"(<div><h2>{0}</h2><svg viewBox="0 0 350 200" role="img" aria-label="{0} at each commit">{1}{2}</svg></div>)",
      label_of(line.name, line.metric), svg, marks);
}

}  // namespace

Markup history_plots(const History& history) {
  Markup moved;
  Markup level;
  for (const Timeline& line : history.lines)
    (line.steps.empty() && line.drifts.empty() ? level : moved) += plot(history, line);
  const Markup caption = charts::caption(
      "The change against the first commit, with its interval as a band: higher is worse. Point at "
      "a commit for its subject. A hollow mark is a gap.");
  return markup(R"({}<div class="plots">{}{}</div>)", caption, moved, level);
}

}  // namespace friends4::bench
