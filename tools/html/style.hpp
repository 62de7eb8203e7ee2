#pragma once

namespace pintick::tools::html {

// A browser prints borders and SVG but no backgrounds, so every colour with a meaning is one of
// those.
inline constexpr const char* style = R"css(
:root { color-scheme: light; --paper: #fff; --ink: #1d2733; --soft: #4d5a68; --rule: #d9dfe6;
  --faint: #f1f3f6; --link: #0b62a4; --note: #4a6785; --warning: #ab4f00; --error: #b3202c;
  --ordinary: #dde1e5; }
.c0 { --c: #0072b2; } .c1 { --c: #e69f00; } .c2 { --c: #009e73; } .c3 { --c: #cc79a7; }
.c4 { --c: #56b4e9; } .c5 { --c: #d55e00; } .c6 { --c: #7a5cc7; } .c7 { --c: #7c8491; }
.c8 { --c: #9db83a; } .c9 { --c: #a87b4a; } .c10 { --c: #c9b800; } .c11 { --c: #3f7f86; }
.c12 { --c: #8c2d6e; } .c13 { --c: #b5303a; }
.f4 { --c: #0b4a8f; } .f3 { --c: #2372b5; } .f2 { --c: #6baed6; } .f1 { --c: #b5d7f0; }
.h0 { --c: var(--ordinary); } .h1 { --c: #fde0a0; } .h2 { --c: #f8ab5c; } .h3 { --c: #c9460f; }
.h4 { --c: #8f1710; } .blank { --c: var(--paper); }
.note { --c: var(--note); } .warning { --c: var(--warning); } .error { --c: var(--error); }
@media screen and (prefers-color-scheme: dark) {
  :root { color-scheme: dark; --paper: #14181d; --ink: #e3e8ee; --soft: #a9b4c0; --rule: #38424e;
    --faint: #20262e; --link: #7cbcf2; --note: #9db8d6; --warning: #ffad5c; --error: #ff8a8f;
    --ordinary: #939ba4; }
  .c0 { --c: #2b8fd0; } .c4 { --c: #9ad4f7; } .c6 { --c: #9b82e0; } .h4 { --c: #a81d2c; }
}
body { font: 15px/1.45 system-ui, sans-serif; color: var(--ink); background: var(--paper);
  max-width: 1120px; margin: 0 auto; padding: 12px 20px 40px; overflow-wrap: anywhere; }
h1 { font-size: 22px; margin: 12px 0 4px; }
h2 { font-size: 17px; margin: 26px 0 10px; border-bottom: 1px solid var(--rule); }
p { margin: 6px 0; }
a { color: var(--link); }
nav { display: flex; flex-wrap: wrap; gap: 2px 16px; margin-top: 10px; font-size: 14px; }
pre { font: 13px/1.35 ui-monospace, monospace; background: var(--faint); padding: 6px 8px; margin: 6px 0;
  overflow-x: auto; tab-size: 12; }
pre.command { white-space: pre-wrap; margin-bottom: 14px; }
pre:target { scroll-margin-top: 3em; }
small { display: block; font-size: 12px; font-weight: 400; color: var(--soft); }
summary { cursor: pointer; margin: 4px 0; font-size: 14px; }
details details { margin-left: 1em; }
:target:not(section) { outline: 2px solid var(--link); outline-offset: 4px; }
.verdict { font-size: 17px; }
.finding { border-left: 4px solid var(--c); background: var(--faint); margin: 8px 0; padding: 6px 12px; }
.finding h3 { font-size: 15px; margin: 2px 0; color: var(--c); }
.finding p { margin: 2px 0; }
.finding em { font-style: normal; font-weight: 600; }
.badge { display: inline-block; min-width: 10px; padding: 0 3px; border: 1px solid var(--c); border-radius: 10px;
  font-size: 12px; font-weight: 700; line-height: 16px; text-align: center; text-decoration: none;
  white-space: nowrap; color: var(--paper); background: var(--c); }
.blamed { color: var(--warning); font-weight: 700; }

.figures { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(440px, 100%), 1fr));
  gap: 22px 36px; }
figure { margin: 0; min-width: 0; }
figure.wide, .figures > p { grid-column: 1 / -1; }
figcaption { font-weight: 600; margin-bottom: 4px; }
.key, .remark { font-size: 13px; color: var(--soft); margin: 4px 0; }
.key { display: flex; flex-wrap: wrap; gap: 2px 14px; }
.key i, i.rank { display: inline-block; border: 5px solid var(--c); margin-right: 5px; }
.key i.blank { outline: 1px solid var(--rule); }
.key i.line { width: 20px; border-width: 4px 0 0; vertical-align: middle; }
.key i.dashed { border-style: dashed; }

.scroll { overflow-x: auto; }
table { border-collapse: collapse; width: 100%; font-size: 14px; font-variant-numeric: tabular-nums; }
th, td { padding: 2px 0 2px 12px; text-align: right; border-bottom: 1px solid var(--faint); }
th { font-size: 13px; color: var(--soft); vertical-align: bottom; overflow-wrap: normal; }
td { white-space: nowrap; }
th:first-child, td:first-child { padding-left: 0; text-align: left; }
td:first-child, td.long { white-space: normal; min-width: 8.5em; }
td.length { width: 34%; min-width: 60px; }
@media (min-width: 900px) { .wide td:first-child { min-width: 14em; } }
.bar { position: relative; display: flex; height: 12px; outline: 1px solid var(--rule); }
.bar i { border-top: 12px solid var(--c); }
.bar u { position: absolute; top: 5px; border-top: 2px solid var(--ink); }
.bar s { position: absolute; top: -3px; height: 18px; margin-left: -2px; border-left: 2px solid var(--ink); }
.whole .bar { height: 30px; margin: 8px 0; } .whole .bar i { border-top-width: 30px; }

.flame { position: relative; height: calc(var(--rows) * 19px); }
.flame button { position: absolute; top: calc(var(--d) * 19px); height: 18px; padding: 0; overflow: hidden;
  border: 0; border-top: 2px solid var(--c); box-shadow: inset 1px 0 var(--paper); cursor: pointer;
  font: 12px/16px system-ui, sans-serif; text-align: left; text-indent: 3px; text-overflow: ellipsis;
  white-space: nowrap; color: var(--ink); background: color-mix(in srgb, var(--c) 30%, var(--paper)); }
.flame.searched button:not(.match) { --c: var(--rule); color: var(--soft); }
.flame .match { font-weight: 700; }
.flame-detail { min-height: 1.5em; font-size: 13px; }

svg { display: block; width: 100%; max-width: 560px; }
/* Hinting would round each letter to whole pixels, and so widen a label past its room. */
text { font-size: 12px; fill: var(--soft); text-rendering: geometricPrecision; }
text.middle { text-anchor: middle; } text.end { text-anchor: end; }
text.light { fill: #fff; } text.dark { fill: #10151b; }
.name text { font-family: ui-monospace, monospace; } .blamed text { fill: var(--warning); }
polyline { fill: none; stroke: var(--c); stroke-width: 1.6; stroke-linejoin: round; }
.dashed polyline { stroke-dasharray: 5 3; }
polygon { fill: var(--c); opacity: .2; }
circle, rect, .heat path { fill: var(--c); }
.heat { shape-rendering: crispEdges; }
.heat .blank { stroke: var(--rule); vector-effect: non-scaling-stroke; }
.grid { stroke: var(--rule); stroke-width: .7; }
.thread, circle.ring, rect.outline { stroke: var(--ink); fill: none; pointer-events: none; }
.mark text { fill: var(--paper); font-weight: 700; font-size: 11px; }
rect.tip { fill: transparent; } rect.tip:hover { fill: #8884; }

.cpus, .caches, .cores, .devices { display: flex; flex-wrap: wrap; gap: 8px; align-items: flex-start; }
.domain { border: 1px solid var(--rule); padding: 3px 6px 6px; min-width: 0; }
.caches { gap: 5px; } .cores { gap: 3px; }
.cache { border: 1px solid var(--soft); border-radius: 7px; padding: 4px; }
.cores span { display: flex; flex-direction: column; gap: 2px; }
.rank { --c: hsl(var(--hue), 68%, 45%); }
.cores b, .key b { min-width: 22px; border: 1px solid var(--c); font-size: 13px; line-height: 15px;
  text-align: center; white-space: nowrap; color: var(--ink); }
.key b { display: inline-block; }
.cores b small { font-size: 10px; line-height: 12px; } .slower { font-style: italic; }
.cores b { border-top-width: 5px; }
.cores .rank { background: hsla(var(--hue), 68%, 50%, .16); } .cores .loose { border-style: solid dashed dashed; }
.free { --c: var(--rule); } .shared, .team { --c: var(--soft); }
b.forbidden { --c: var(--paper); color: var(--soft);
  background: repeating-linear-gradient(135deg, var(--rule) 0 1px, transparent 1px 5px); }
.forbidden small { text-decoration: line-through; }
b.crowded { --c: var(--error); color: var(--error); background: #e0303028; }
.devices { margin-top: 6px; gap: 5px; }
.device { border: 1px solid var(--soft); padding: 1px 6px; font-size: 12px; }
.device i.rank { margin-right: 2px; }

@media (max-width: 560px) {
  body { padding: 8px 10px 24px; }
  table { font-size: 13px; } th, td { padding-left: 7px; }
}
@media print {
  body { padding: 0; font-size: 13px; }
  nav, .flame-tools, details:not([open]) { display: none; }
  section:has(> details):not(:has([open])) { display: none; }
  .figures { display: flex; flex-wrap: wrap; gap: 16px 4%; }
  figure { width: 48%; break-inside: avoid; } figure.wide { width: 100%; break-inside: auto; }
  .finding, .domain, tr { break-inside: avoid; } h2, figcaption { break-after: avoid; }
  table, th, .key, .remark { font-size: 11px; } small { font-size: 10px; } th, td { padding-left: 6px; }
  pre { white-space: pre-wrap; } .scroll { overflow: visible; }
  .badge { color: var(--c); background: none; }
}
)css";

}  // namespace pintick::tools::html
