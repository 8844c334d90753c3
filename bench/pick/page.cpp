#include <algorithm>
#include <cmath>

#include "bench/report/charts.hpp"
#include "bench/report/figures.hpp"
#include "report.hpp"

namespace friends4::bench {
namespace {

// Draws the percentiles as SVG. Bar heights are square roots, so that even one slow board shows.
Markup histogram(const SingleBoardTimes& times, const charts::Axis& axis) {
  constexpr int bin_count = 80;
  std::map<int, double> bins;
  double largest_count = 0;
  for (const double time : times.percentiles) {
    const int bin = std::min(static_cast<int>(axis.percent(time) * bin_count / 100), bin_count - 1);
    ++bins[bin];
    largest_count = std::max(largest_count, bins[bin]);
  }
  std::string bars;  // An SVG path, with a rectangle of width 1 for each bin.
  for (const auto& [bin, count] : bins)
    bars += fmt::format("M{} 1h1v-{:.2f}h-1z", bin, std::sqrt(count / largest_count));
  return markup(
      R"(<svg class="spread" viewBox="0 0 {} 1" preserveAspectRatio="none"><path d="{}"/></svg>)",
      bin_count, bars);
}

}  // namespace

Markup single_boards_chart(const Pool& pool, const std::vector<RankedTiming>& timings) {
  std::vector<double> all_times;
  for (const Timing& each : timings)
    std::ranges::copy(each.single_boards.percentiles, std::back_inserter(all_times));
  const auto axis = charts::time_axis(std::ranges::min(all_times), std::ranges::max(all_times));
  Markup chart = charts::caption(
      "Single boards, each timed alone from the cache. The shading is how they are spread, and the "
      "mark is their mean.");
  for (const Timing& each : timings) {
    const SingleBoardTimes& times = each.single_boards;
    const Markup label = markup("{}<br><small>p99 {}, max {} at board&nbsp;{}</small>", each.name,
                                duration_text(times.p99()), duration_text(times.max()),
                                pool.board_numbers[times.slowest_board]);
    const Estimate mark{times.mean, times.mean, times.mean};
    chart += charts::chart_row(axis, /*kind=*/"", label, &mark,
                               markup("{}", duration_text(times.mean)), histogram(times, axis));
  }
  return chart += charts::axis_row(axis);
}

}  // namespace friends4::bench
