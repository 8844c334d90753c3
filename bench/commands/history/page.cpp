#include <algorithm>

#include "bench/report/charts.hpp"
#include "history.hpp"

namespace friends4::bench {
namespace {

using charts::Plot;

Plot axes_for(const History& history, const Timeline& line) {
  charts::Axis across{0, static_cast<double>(history.commits.size() - 1)};
  across.ticks = {{0, history.commits.front().id.substr(0, 10)},
                  {across.high, history.commits.back().id.substr(0, 10)}};
  const double margin = history.visible_change() / 2;
  const auto range = std::ranges::minmax(line.changes());
  const charts::Axis up = charts::change_axis(std::min(range.min, -margin) - margin,
                                              std::max(range.max, margin) + margin);
  return {.right = 314, .across = across, .up = up};
}

Markup plot_of(const History& history, const Timeline& line) {
  const Plot plot = axes_for(history, line);
  const auto x_of = [&](std::size_t commit) { return plot.x(static_cast<double>(commit)); };
  const auto kind_of = [](const auto& span) { return span.change.value > 0 ? "slower" : "faster"; };
  const auto label = [&](const CommitSpan& span, double x, std::string_view prefix) {
    return markup(R"(<text x="{:.1f}" y="11" text-anchor="middle">{}{}</text>)", x, prefix,
                  percent_text(span.change.value));
  };
  Markup svg;
  for (const CommitSpan& drift : line.drifts) {
    svg += markup(
        R"(<g class="{}"><rect class="drift" x="{:.1f}" width="{:.1f}" y="{}" height="{}"/>{}</g>)",
        kind_of(drift), x_of(drift.from), x_of(drift.to) - x_of(drift.from), Plot::top,
        Plot::bottom - Plot::top, label(drift, (x_of(drift.from) + x_of(drift.to)) / 2, "drift "));
  }
  for (const CommitSpan& step : line.steps) {
    svg += markup(
        R"(<g class="{0}"><line class="step" x1="{1:.1f}" x2="{1:.1f}" y1="{2}" y2="{3}"/>{4}</g>)",
        kind_of(step), x_of(step.to), Plot::top, Plot::bottom, label(step, x_of(step.to), ""));
  }

  // Neighbouring points are joined by a band for the interval and a line for the estimate, unless
  // either is a gap. Each point also gets a dot with a tooltip. The dots are drawn last, on top.
  Markup dots;
  std::optional<Estimate> previous;
  double x_previous = 0;
  for (const auto& [commit, point] : line.points) {
    const double x = x_of(commit);
    if (point && previous) {
      svg += markup(
          R"(<polygon points="{0:.1f},{2:.1f} {1:.1f},{3:.1f} {1:.1f},{4:.1f} {0:.1f},{5:.1f}"/><polyline points="{0:.1f},{6:.1f} {1:.1f},{7:.1f}"/>)",
          x_previous, x, plot.y(previous->low), plot.y(point->low), plot.y(point->high),
          plot.y(previous->high), plot.y(previous->value), plot.y(point->value));
    }
    dots += markup(
        R"(<g><title>{0}: {1}</title><rect x="{2:.1f}" width="10" height="{3}" opacity="0"/><circle cx="{4:.1f}" cy="{5:.1f}" r="2.2" stroke="currentColor" fill="{6}"/></g>)",
        history.commits[commit].title(), point ? percent_text(point->value) : "a gap", x - 5,
        Plot::bottom, x, point ? plot.y(point->value) : Plot::bottom,
        point ? "currentColor" : "none");
    previous = point;
    x_previous = x;
  }
  return plot.draw(label_of(line.name, line.metric), "at each commit", svg += dots);
}

}  // namespace

Markup history_plots(const History& history) {
  Markup moved;
  Markup flat;
  for (const Timeline& line : history.lines)
    (line.steps.empty() && line.drifts.empty() ? flat : moved) += plot_of(history, line);
  const Markup caption = charts::caption(
      "The change against the first commit, with its interval as a band: higher is worse. Point at "
      "a commit for its subject. A hollow mark is a gap.");
  return markup(R"({}<div class="plots">{}{}</div>)", caption, moved, flat);
}

}  // namespace friends4::bench
