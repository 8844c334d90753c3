#include "html.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/support/quoting.hpp"

namespace friends4::bench::html {
namespace {

constexpr std::string_view style = R"(
:root { color-scheme: light dark; --paper: #fff; --ink: #1c2128; --faint: #59636e; --rule: #d5dbe1;
  --band: #e9edf1; --good: #0a5fc2; --bad: #b34700 }
@media (prefers-color-scheme: dark) { :root { --paper: #12161c; --ink: #e6ebf0; --faint: #9da7b3;
  --rule: #343c46; --band: #262d36; --good: #6cb6ff; --bad: #ffa657 } }
body { background: var(--paper); color: var(--ink); font: 15px/1.45 system-ui, sans-serif;
  max-width: 60rem; margin: 0 auto; padding: 1rem 1.25rem 2rem; overflow-wrap: anywhere }
h1 { font-size: 1.45rem; line-height: 1.25 } h2 { font-size: 1.05rem; margin: 1.7rem 0 .3rem }
small, dt, .note { color: var(--faint); font-weight: 400 }
.row { display: grid; grid-template: "label track figure" / 17rem 1fr 9.5rem; gap: 0 1.2rem; align-items: center }
.label { grid-area: label; padding: .2rem 0; line-height: 1.2 } .figure { grid-area: figure; text-align: right; font-variant-numeric: tabular-nums }
.track { grid-area: track; position: relative; min-height: 1.5rem; align-self: stretch }
.track > * { position: absolute; box-sizing: border-box }
.rule { top: 0; bottom: 0; border-left: 1px solid var(--rule) }
.band { top: 0; bottom: 0; background: var(--band) }
.interval { top: calc(50% - 7px); height: 14px; border: solid; border-width: 0 1px;
  background: linear-gradient(currentColor, currentColor) center / 100% 2px no-repeat }
.mark { top: calc(50% - 5px); width: 10px; height: 10px; margin-left: -5px; border: 2px solid;
  border-radius: 50%; background: var(--paper) }
.tick { transform: translateX(-50%); white-space: nowrap; font-size: .8rem; color: var(--faint) }
.pick, .faster { color: var(--good) } .slower, .failed { color: var(--bad) }
.pick, .slower, .failed { font-weight: 600 }
.pick .mark, .slower .mark, .faster .mark { background: currentColor; border-radius: 0; rotate: 45deg }
.plots { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(21rem, 100%), 1fr)); gap: 0 2rem }
svg { width: 100%; max-width: 36rem; font-size: 12px; fill: currentColor; overflow: visible }
svg line { stroke: var(--rule) } svg polyline { fill: none; stroke: currentColor; stroke-width: 1.4 }
svg path { stroke: currentColor; stroke-width: .6 } svg polygon { opacity: .15 } svg .step { stroke: currentColor; stroke-dasharray: 3 2 }
svg .drift { opacity: .12 } svg .pick polyline { stroke-width: 2.6 }
.spread { top: 12%; height: 76%; max-width: none; opacity: .3 } .spread path { stroke: none }
.flame, .flame div { display: flex; align-items: flex-start; min-width: 0 } .flame .frame { display: block }
.flame span { display: block; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; font-size: .75rem;
  line-height: 1.35rem; text-indent: .2rem; box-shadow: inset 0 0 0 1px var(--paper); background: var(--band) }
.flame .grew { background: color-mix(in srgb, var(--bad) var(--tint), var(--band)) }
.flame .shrank { background: color-mix(in srgb, var(--good) var(--tint), var(--band)) }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .1rem 1rem; font-size: .85rem } dd { margin: 0 }
@media (max-width: 46rem) { .row { grid-template: "label figure" "track track" / 1fr auto; gap: 0 .5rem;
  padding-bottom: .25rem; border-top: 1px solid var(--rule) }
  .track { min-height: 1.15rem; margin: 0 .8rem } }
)";

}  // namespace

std::string page(std::string_view title, std::string_view body, const Context& context) {
  std::string origin;
  for (const auto& [name, value] : context) {
    std::string label = name;
    std::ranges::replace(label, '_', ' ');
    origin += fmt::format("<dt>{}</dt><dd>{}</dd>\n", support::markup_text(label),
                          support::markup_text(value));
  }
  return fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title>
<style>{1}</style>
<h1>{0}</h1>
{2}<h2>What made this</h2>
<dl>
{3}</dl>
</html>
)",
                     support::markup_text(title), style, body, origin);
}

double Axis::percent(double value) const {
  const double part =
      logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
  return 100 * std::clamp(part, 0.0, 1.0);
}

Axis time_axis(double shortest, double longest) {
  const int first = static_cast<int>(std::floor(std::log10(shortest)));
  const int last = static_cast<int>(std::floor(std::log10(longest))) + 1;
  Axis axis{std::pow(10, first), std::pow(10, last), true};
  for (int power = first; power <= last; power += last - first > 6 ? 2 : 1) {
    const int thousands = std::clamp(power / 3, 0, 3);
    constexpr std::array units{"ns", "µs", "ms", "s"};
    axis.ticks.emplace_back(
        std::pow(10, power),
        fmt::format("{:g} {}", std::pow(10, power - 3 * thousands), units[thousands]));
  }
  return axis;
}

Axis change_axis(double low, double high) {
  double step = std::pow(10, std::floor(std::log10((high - low) / 4)));
  for (const double factor : {2.0, 2.5, 2.0}) step *= (high - low) / step > 6 ? factor : 1;
  Axis axis{low - step / 4, high + step / 4};
  for (long tick = std::lround(std::ceil(axis.low / step));
       static_cast<double>(tick) * step <= axis.high; ++tick) {
    const double change = static_cast<double>(tick) * step;
    axis.ticks.emplace_back(change, tick == 0 ? "0" : fmt::format("{:+g}%", 100 * change));
  }
  return axis;
}

std::string chart_row(const Axis& axis, std::string_view kind, std::string_view label,
                      const Estimate* estimate, std::string_view figure,
                      std::string_view backdrop) {
  std::string track(backdrop);
  for (const auto& tick : axis.ticks)
    track += fmt::format(R"(<i class="rule" style="left:{:.2f}%"></i>)", axis.percent(tick.first));
  if (estimate != nullptr) {
    track += fmt::format(
        R"(<i class="interval" style="left:{:.2f}%;right:{:.2f}%"></i><i class="mark" style="left:{:.2f}%"></i>)",
        axis.percent(estimate->low), 100 - axis.percent(estimate->high),
        axis.percent(estimate->value));
  }
  return fmt::format(
      R"(<div class="row {}"><span class="label">{}</span><span class="track">{}</span><span class="figure">{}</span></div>)"
      "\n",
      kind, label, track, figure);
}

std::string grid_line(double left, double right, double y, std::string_view label) {
  return fmt::format(
      R"(<line x1="{0}" x2="{1}" y1="{2:.1f}" y2="{2:.1f}"/><text class="note" x="{3}" y="{2:.1f}" dy="4" text-anchor="end">{4}</text>)",
      left, right, y, left - 6, label);
}

std::string axis_row(const Axis& axis) {
  std::string track;
  for (const auto& tick : axis.ticks)
    track += fmt::format(R"(<span class="tick" style="left:{:.2f}%">{}</span>)",
                         axis.percent(tick.first), tick.second);
  return fmt::format(R"(<div class="row"><span class="track">{}</span></div>)"
                     "\n",
                     track);
}

}  // namespace friends4::bench::html
