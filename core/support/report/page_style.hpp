// The CSS of every HTML report, with that of all figures. A report is one file, with no script.
#pragma once

#include <string_view>

namespace friends4::support {

inline constexpr std::string_view page_style = R"(
:root { color-scheme: light dark; --paper: #fff; --ink: #1c2128; --faint: #59636e; --rule: #d5dbe1;
  --band: #e9edf1; --good: #0a5fc2; --bad: #b34700 }
@media (prefers-color-scheme: dark) { :root { --paper: #12161c; --ink: #e6ebf0; --faint: #9da7b3;
  --rule: #343c46; --band: #262d36; --good: #6cb6ff; --bad: #ffa657 } }
body { background: var(--paper); color: var(--ink); font: 15px/1.45 system-ui, sans-serif;
  max-width: 76rem; margin: 0 auto; padding: 1rem 1.25rem 2rem; overflow-wrap: anywhere }
h1 { font-size: 1.45rem; line-height: 1.25 } h2 { font-size: 1.05rem; margin: 1.7rem 0 .3rem }
small, dt, .note { color: var(--faint); font-weight: 400 }
.row { display: grid; grid-template: "label track figure" / 19rem 1fr 9.5rem; gap: 0 1.2rem; align-items: center }
.label { grid-area: label; padding: .2rem 0; line-height: 1.2 } .figure { grid-area: figure; text-align: right; font-variant-numeric: tabular-nums }
.track { grid-area: track; position: relative; min-height: 1.5rem; align-self: stretch }
.track > * { position: absolute; box-sizing: border-box }
.rule { top: 0; bottom: 0; border-left: 1px solid var(--rule) }
.band { top: 0; bottom: 0; background: var(--band) }
.interval { top: calc(50% - 7px); height: 14px; border: solid; border-width: 0 1px;
  background: linear-gradient(currentColor, currentColor) center / 100% 2px no-repeat }
.mark { top: calc(50% - 5px); width: 10px; height: 10px; margin-left: -5px; border: 2px solid;
  border-radius: 50%; background: var(--paper) }
.dot { top: calc(50% + 8px); width: 4px; height: 4px; margin-left: -2px; border-radius: 50%; background: currentColor; opacity: .4 }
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
  line-height: 1.35rem; min-height: 1.35rem; text-indent: .2rem; box-shadow: inset 0 0 0 1px var(--paper); background: var(--band) }
.flame .wide { white-space: normal }
.flame .grew { background: color-mix(in srgb, var(--bad) var(--tint), var(--band)) }
.flame .shrank { background: color-mix(in srgb, var(--good) var(--tint), var(--band)) }
p, ul { margin: .3rem 0 } pre, .table { overflow-x: auto; font-size: .85rem } summary { color: var(--faint) }
table { border-collapse: collapse; white-space: pre; margin: .5rem 0; font-variant-numeric: tabular-nums }
th, td { padding: .1rem 1rem .1rem 0; text-align: left; border-bottom: 1px solid var(--rule) } .right { text-align: right }
td:last-child:not(.right):not(:empty) { white-space: pre-wrap; min-width: 9rem }
.map th, .map td { padding: .15rem .6rem; border: 2px solid var(--paper) } .map td { background: hsl(var(--hue) 70% 55% / .25) }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .1rem 1rem; font-size: .85rem } dd { margin: 0 }
@media (max-width: 46rem) { .row { grid-template: "label figure" "track track" / 1fr auto; gap: 0 .5rem;
  padding-bottom: .25rem; border-top: 1px solid var(--rule) }
  .track { min-height: 1.15rem; margin: 0 .8rem } }
)";

}  // namespace friends4::support
