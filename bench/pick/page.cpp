#include <algorithm>
#include <cmath>

#include "bench/report/charts.hpp"
#include "bench/report/figures.hpp"
#include "report.hpp"

namespace friends4::bench {
namespace {

using charts::Axis;

// Writes a time with a real µ and a space that does not break.
std::string typeset(double nanoseconds) {
  std::string time = duration_text(nanoseconds);
  if (time.ends_with("us")) time.replace(time.size() - 2, 1, "µ");
  return time.replace(time.find(' '), 1, "\u00A0");
}

// Draws a histogram of the percentiles. Heights are square roots, so that one slow board shows.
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

}  // namespace

Markup single_boards_chart(const Pool& pool, const std::vector<RankedTiming>& timings) {
  std::vector<double> ends;
  for (const Timing& each : timings)
    ends.insert(ends.end(), {each.tail.percentiles.front(), each.tail.max()});
  const Axis axis = charts::time_axis(std::ranges::min(ends), std::ranges::max(ends));
  Markup chart = charts::caption(
      "Single boards, each timed alone from the cache. The shading is how they are spread, and the "
      "mark is their mean.");
  for (const Timing& each : timings) {
    const Tail& tail = each.tail;
    const Markup label =
        markup("{}<br><small>p99 {}, max {} at board&nbsp;{}</small>", each.name,
               typeset(tail.p99()), typeset(tail.max()), pool.places[tail.slowest_board]);
    const Estimate mark{tail.mean, tail.mean, tail.mean};
    chart += charts::chart_row(axis, "", label, &mark, markup("{}", typeset(tail.mean)),
                               distribution(tail, axis));
  }
  return chart += charts::axis_row(axis);
}

}  // namespace friends4::bench
