#include "charts.hpp"

#include <algorithm>
#include <array>

namespace friends4::bench::charts {

double Axis::percent(double value) const {
  const double fraction =
      logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
  return 100 * std::clamp(fraction, 0.0, 1.0);
}

Axis log_axis(double low, double high, std::string_view unit) {
  const int first = static_cast<int>(std::floor(std::log10(low)));
  const int last = static_cast<int>(std::floor(std::log10(high))) + 1;
  Axis axis{.low = std::pow(10, first), .high = std::pow(10, last), .logarithmic = true};
  const int powers_per_tick = last - first > 6 ? 2 : 1;
  for (int power = first; power <= last; power += powers_per_tick)
    axis.ticks.emplace_back(std::pow(10, power), fmt::format("{:g}{}", std::pow(10, power), unit));
  return axis;
}

Axis time_axis(double shortest, double longest) {
  constexpr std::array units{"ns", "µs", "ms", "s"};
  Axis axis = log_axis(shortest, longest, "");
  for (auto& [time, label] : axis.ticks) {
    const long thousands = std::clamp(std::lround(std::log10(time)) / 3, 0L, 3L);
    label = fmt::format("{:g} {}", time / std::pow(1000, thousands), units[thousands]);
  }
  return axis;
}

Axis change_axis(double low, double high) {
  // Grow the step from a power of ten to 2, 5 or 10 times that, until six steps cover the range.
  double step = std::pow(10, std::floor(std::log10((high - low) / 4)));
  for (const double factor : {2.0, 2.5, 2.0}) step *= (high - low) / step > 6 ? factor : 1;
  Axis axis{low - step / 4, high + step / 4};
  for (int tick = static_cast<int>(std::ceil(axis.low / step)); tick * step <= axis.high; ++tick) {
    const double change = tick * step;
    axis.ticks.emplace_back(change, tick == 0 ? "0" : fmt::format("{:+g}%", 100 * change));
  }
  return axis;
}

Markup chart_row(const Axis& axis, std::string_view kind, const Markup& label,
                 const Estimate* estimate, const Markup& figure, const Markup& backdrop) {
  Markup track = backdrop;
  for (const auto& tick : axis.ticks)
    track += markup(R"(<i class="rule" style="left:{:.2f}%"></i>)", axis.percent(tick.first));
  if (estimate != nullptr) {
    track += markup(
        R"(<i class="interval" style="left:{:.2f}%;right:{:.2f}%"></i><i class="mark" style="left:{:.2f}%"></i>)",
        axis.percent(estimate->low), 100 - axis.percent(estimate->high),
        axis.percent(estimate->value));
  }
  return markup(
      R"(<div class="row {}"><span class="label">{}</span><span class="track">{}</span><span class="figure">{}</span></div>)"
      "\n",
      kind, label, track, figure);
}

Markup breakable(std::string_view name) {
  Markup text;
  for (std::size_t end = 0; !name.empty(); name.remove_prefix(end)) {
    end = std::min(name.find_first_not_of("/_:", name.find_first_of("/_:")), name.size());
    text += markup("{}{}", name.substr(0, end), Markup{end < name.size() ? "<wbr>" : ""});
  }
  return text;
}

Markup Plot::draw(std::string_view title, std::string_view subtitle, const Markup& body) const {
  Markup grid;
  for (const auto& [value, label] : up.ticks)
    grid += markup(
        R"(<line x1="{0}" x2="{1}" y1="{2:.1f}" y2="{2:.1f}"/><text class="note" x="{3}" y="{2:.1f}" dy="4" text-anchor="end">{4}</text>)",
        left, right, y(value), left - 6, label);
  // The x labels are placed from right to left, skipping any that would touch the previous one.
  constexpr double half_letter_width = 3.6;
  double free_up_to = INFINITY;
  for (auto tick = across.ticks.rbegin(); tick != across.ticks.rend(); ++tick) {
    const double half_width = half_letter_width * static_cast<double>(tick->second.size() + 1);
    if (x(tick->first) + half_width > free_up_to) continue;
    free_up_to = x(tick->first) - half_width;
    grid += markup(R"(<text class="note" x="{:.1f}" y="{}" text-anchor="middle">{}</text>)",
                   x(tick->first), bottom + 17, tick->second);
  }
  return markup(
      R"(<div><h2>{0} <small>{1}</small></h2><svg viewBox="0 0 350 235" role="img" aria-label="{0} {1}">{2}{3}</svg></div>)",
      title, subtitle, grid, body);
}

Markup axis_row(const Axis& axis) {
  Markup track;
  for (const auto& tick : axis.ticks)
    track += markup(R"(<span class="tick" style="left:{:.2f}%">{}</span>)",
                    axis.percent(tick.first), tick.second);
  return markup("<div class=\"row\"><span class=\"track\">{}</span></div>\n", track);
}

}  // namespace friends4::bench::charts
