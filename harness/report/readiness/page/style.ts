// The style sheet of the readiness page.
import { COLOURS } from '../../plot/canvas.ts';

/** Colour is kept for what needs a decision, and no meaning rests on it alone. */
export const STYLE = `
:root { --ink: ${COLOURS.ink}; --muted: ${COLOURS.muted}; --rule: ${COLOURS.grid}; --frame: ${COLOURS.frame}; --link: ${COLOURS.seen};
  --mono: ui-monospace, 'SF Mono', Menlo, Consolas, 'Liberation Mono', monospace; }
.good { --tone: ${COLOURS.good}; --tint: #e9f5ee; } .bad { --tone: ${COLOURS.bad}; --tint: #fcedee; }
.warn { --tone: #935200; --tint: #fdf3e0; } .plain { --tone: var(--muted); --tint: #eef1f5; }
span.good, span.bad, span.warn, strong.bad { color: var(--tone); }
* { box-sizing: border-box; margin: 0; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
body { max-width: 1180px; margin: 0 auto; padding: 28px 32px 64px; color: var(--ink); background: #fff; overflow-wrap: break-word;
  font: 14px/1.45 system-ui, -apple-system, 'Segoe UI', Roboto, 'Liberation Sans', sans-serif; font-variant-numeric: tabular-nums; }
a { color: var(--link); text-decoration: none; } a:hover { text-decoration: underline; }
code, pre, .place, .id, .detail { font: 12px/1.5 var(--mono); }
pre { margin-top: 4px; padding: 8px 10px; background: #f5f7f9; border-radius: 4px; white-space: pre-wrap; }
ul { padding: 0; list-style: none; }
summary { color: var(--muted); cursor: pointer; }
.note, .place, .aside, .detail { color: var(--muted); } .id { font-weight: 600; white-space: nowrap; } .place { font-weight: 400; }
td .note { font-size: 12px; }

.banner { display: flex; align-items: stretch; gap: 28px; border-radius: 10px; background: var(--tint); overflow: hidden; }
h1 { display: grid; place-items: center; min-width: 220px; padding: 24px 32px; background: var(--tone); color: #fff; font-size: 60px; line-height: 1; letter-spacing: .02em; white-space: nowrap; }
.grounds { flex: 1; min-width: 0; align-self: center; padding: 18px 20px 18px 0; }
.kicker { color: var(--tone); font-weight: 600; } .headline { margin: 2px 0 6px; font-size: 22px; line-height: 1.25; font-weight: 600; } .when { color: var(--muted); }
time { color: var(--ink); font-weight: 600; }
.nights { align-self: center; padding-right: 24px; color: var(--muted); font-size: 12px; text-align: right; white-space: nowrap; }
.nights div { display: flex; align-items: flex-end; justify-content: flex-end; gap: 3px; height: 26px; margin-bottom: 4px; }
.nights i { width: 7px; height: 26px; border-radius: 2px; background: var(--tone); } .nights i.bad { height: 13px; }

section { min-width: 0; margin-top: 30px; }
section > header { display: flex; flex-wrap: wrap; align-items: baseline; justify-content: space-between; gap: 0 16px; margin-bottom: 10px; padding-bottom: 6px; border-bottom: 1.5px solid var(--ink); }
h2 { font-size: 17px; } h3 { margin: 12px 0 4px; font-size: 14px; } .aside { font-size: 13px; }
.pair { display: grid; grid-template-columns: 2fr 1fr; gap: 0 40px; }
.reasons li { margin-bottom: 8px; padding: 1px 0 1px 12px; border-left: 3px solid ${COLOURS.bad}; } .subject { font-weight: 600; }
.turn { margin-bottom: 8px; color: var(--tone); font-weight: 600; }
.changes { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(260px, 100%), 1fr)); gap: 8px 24px; }
.changes li { min-width: 0; padding-left: 12px; border-left: 3px solid var(--tone); } .items { color: var(--muted); font-size: 12.5px; }
#cautions { margin-top: 10px; padding: 10px 16px; border: 2px solid #935200; border-radius: 10px; background: #fdf3e0; } #cautions h2 { color: #935200; font-size: 14px; } #cautions li { margin-top: 4px; }
.caution { margin-top: 8px; padding: 6px 10px; border-radius: 4px; background: #fdf3e0; }

.poll { display: grid; grid-template-columns: repeat(auto-fill, minmax(128px, 1fr)); gap: 8px; }
.tile { display: grid; min-width: 0; padding: 8px 12px; border-radius: 6px; background: var(--tint); color: var(--muted); font-size: 12px; }
.tile .console { min-width: 0; color: var(--ink); font-size: 13px; font-weight: 600; } .tile strong { color: var(--tone); font-size: 20px; line-height: 1.25; }
.tile.bad { box-shadow: inset 0 0 0 2px var(--tone); } .tile:hover { text-decoration: none; filter: brightness(.97); }
.badge { padding: 1px 8px; border-radius: 10px; background: var(--tint); font-size: 12px; font-weight: 600; white-space: nowrap; }

.scroll { overflow-x: auto; } table { width: 100%; border-collapse: collapse; }
th { color: var(--muted); font-size: 12px; font-weight: 600; text-align: left; white-space: nowrap; }
th, td { padding: 6px 16px 6px 0; border-bottom: 1px solid var(--rule); vertical-align: baseline; } tr > :last-child { padding-right: 0; }
td a:not(.id) { font-size: 12.5px; } .number { text-align: right; white-space: nowrap; }
tr:has(:target) { background: #fff8dc; } .id:target { scroll-margin-top: 30vh; }
.requirements td:nth-child(n + 5) { min-width: 104px; } .requirements summary { white-space: nowrap; }
.warnings td:nth-child(2) { width: 58%; }
.margins td { vertical-align: middle; } .findings td:nth-child(2), .findings td:nth-child(3) { width: 36%; }
.trend { display: flex; align-items: center; gap: 8px; font-size: 12px; white-space: nowrap; } .trend svg { flex: none; }
line { stroke: var(--frame); stroke-dasharray: 2 2; } polyline { fill: none; stroke: var(--link); stroke-width: 1.5; } circle { fill: var(--link); }
.coverage td:not(:first-child) { width: 26%; } .coverage summary { color: var(--ink); } .leaf { padding-left: 1.06em; }
.meter { font-size: 12px; white-space: nowrap; }
.bar { display: inline-block; width: 55%; height: 7px; margin-right: 10px; border-radius: 4px; background: var(--rule); overflow: hidden; }
.bar i { display: block; height: 100%; background: #5b8bbd; }
dl { display: grid; grid-template-columns: 90px minmax(0, 1fr); gap: 5px 0; } dt { color: var(--muted); }

.legend { display: flex; flex-wrap: wrap; gap: 4px 16px; color: var(--muted); font-size: 12px; } .legend span { display: flex; gap: 5px; } .legend .cell { width: 18px; }
.map { margin-top: 6px; table-layout: fixed; } .map th, .map td { padding: 1px 14px 1px 0; border: 0; vertical-align: middle; } .map th:first-child { width: 30%; }
.map td:first-child { font-size: 12.5px; line-height: 1.25; overflow-wrap: anywhere; } .map tbody td { border-top: 1px solid var(--rule); }
.group { padding: 4px 0; border-top: 1px solid var(--frame); } .campaign > .note { margin-bottom: 6px; }
.group > summary strong { display: inline-block; min-width: 84px; margin-right: 8px; color: var(--ink); } .total { display: inline-block; min-width: 84px; font-size: 12.5px; }
.count.cell { display: inline-block; margin-right: 4px; padding: 0 6px; font-size: 11px; white-space: nowrap; } .count.untried { color: var(--muted); }
.strip { display: grid; gap: 2px; } .axis span { padding-left: 3px; border-left: 1px solid var(--frame); color: var(--muted); font-size: 11px; white-space: nowrap; }
.cell { height: 17px; border-radius: 2px; color: #fff; font: 600 10px/17px var(--mono); text-align: center; }
.cell.untried { box-shadow: inset 0 0 0 1px var(--rule); } .cell.go { background: #c9e6d4; color: #14603a; } .cell.scrub { background: #fbe3ae; color: #7a4a00; }
.cell.timeout { background: ${COLOURS.hold}; } .cell.nogo { background: ${COLOURS.failure}; } .cell.error { background: var(--ink); } .cell.hazard { background: ${COLOURS.bad}; }

.signatures { table-layout: fixed; } .signatures td { height: 48px; border-bottom-color: var(--ink); vertical-align: bottom; } .signatures th:nth-child(3) { width: 36%; }

@media screen { #signatures, .printed:not([open]) + div { display: none; } }
@media screen and (max-width: 960px) {
  .map, .map :is(thead, tbody, tr, td) { display: block; } .map th, .map .axis td:not(:nth-child(2)) { display: none; }
  .map td, .map tbody td { padding: 1px 0; border: 0; } .map tbody tr { padding-top: 5px; }
  .map thead { position: sticky; top: 0; background: #fff; }
  .map td[data-panel] { display: grid; grid-template-columns: 68px minmax(0, 1fr); } .map .axis td[data-panel]::before { content: ''; }
  .map td[data-panel]::before { content: attr(data-panel); color: var(--muted); font-size: 11px; white-space: nowrap; }
  /* These tables have too many columns for a tablet, so each row becomes a card. */
  :is(.margins, .findings, .risks, .requirements, .tests, .warnings, .modes, .coverage) { &, & tbody { display: block; } & thead, & td:empty { display: none; }
    & tr { display: flex; flex-wrap: wrap; align-items: baseline; gap: 2px 14px; padding: 8px 0; border-bottom: 1px solid var(--rule); }
    & td { width: auto !important; min-width: 0 !important; padding: 0; border: 0; text-align: left; overflow-wrap: anywhere; }
    & td[data-heading]::before { content: attr(data-heading) ' '; color: var(--muted); font-size: 11px; } }
  .bar { width: 48px; } td .meter { display: inline; } td .trend { display: inline-flex; vertical-align: middle; }
  :is(.requirements, .coverage) td > details:not([open]) { display: inline-block; } .margins td:is(:first-child, :last-child) { flex-basis: 100%; }
}
@media screen and (max-width: 760px) {
  body { padding: 12px; } .banner, .pair { display: block; } .grounds, .nights { padding: 12px 16px; }
}
@page { margin: 14mm; }
@media print {
  body { max-width: none; padding: 0; zoom: .72; } a { color: inherit; } .scroll { overflow: visible; }
  h1 { border: 4px solid var(--tone); border-radius: 10px 0 0 10px; background: none; color: var(--tone); }
  tr, li, .tile, #poll, #signatures { break-inside: avoid; } section > header, h3, .legend, section > .note { break-after: avoid; }
  /* Paper cannot be clicked: the lists that were only cut short are printed whole, but for the mildest rows of a map. */
  :is(section, .items) > details::details-content { content-visibility: visible; }
  @supports selector(::details-content) { :is(section, .items) > details > summary { display: none; } }
  summary { list-style: none; } .leaf { padding: 0; } .findings td details { display: none; }
}
`;
