export const STYLE = `
:root {
  color-scheme: light dark;
  --ink: light-dark(#1c2128, #e3e8ee); --dim: light-dark(#5b6572, #9aa5b1);
  --paper: light-dark(#fff, #14181d); --panel: light-dark(#f5f7f9, #1d232a); --line: light-dark(#d8dee4, #363f4a);
  --red: light-dark(#c1222e, #ff8a8a); --amber: light-dark(#8a5a00, #e8b64c); --green: light-dark(#1a7336, #62d083);
  --blue: light-dark(#0b62c9, #74b1ff); --violet: light-dark(#7b46d1, #b694f5);
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0; font: 14px/1.45 system-ui, sans-serif; color: var(--ink); background: var(--paper); overflow-wrap: anywhere; }
code, pre { font: 12px/1.5 ui-monospace, Menlo, Consolas, monospace; }
pre { margin: 0; white-space: pre-wrap; }
h1, h2, h3, h4, p, dl, ul { margin: 0; }
h1 { font-size: 18px; } h2 { font-size: 20px; } h3 { font-size: 14px; }
h4 { margin-top: 12px; font-size: 11px; letter-spacing: .06em; text-transform: uppercase; color: var(--dim); }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 2px 12px 2px 4px; text-align: left; overflow-wrap: break-word; }
th { font-weight: normal; font-size: 12px; color: var(--dim); white-space: nowrap; }
summary, label, button { cursor: pointer; }
.dim, summary { color: var(--dim); }
.fail, .failed, .happened, .fault, .crash, .illegal { --tone: var(--red); }
.inconclusive, .known, .clock { --tone: var(--amber); }
.pass, .passed, .allowed { --tone: var(--green); }

header { padding: 14px 24px; border-top: 4px solid var(--tone, var(--blue)); border-bottom: 1px solid var(--line); background: var(--panel); }
.verdict { font-weight: 600; color: var(--tone); }
.cases { display: flex; align-items: flex-start; }
nav { position: sticky; top: 0; flex: 0 0 230px; max-height: 100vh; overflow: auto; padding: 12px 0 12px 12px; }
nav a { display: block; margin-bottom: 2px; padding: 4px 10px; border-left: 3px solid var(--tone); color: inherit; text-decoration: none; }
nav a:hover, nav a[aria-current] { background: color-mix(in srgb, var(--tone) 13%, transparent); }
nav span { display: block; font-size: 12px; color: var(--dim); }
main { flex: 1; min-width: 0; }
article { padding: 16px 24px 32px; scroll-margin-top: 100vh; }
.badge { padding: 2px 9px; border: 1px solid; border-radius: 1em; font-size: 12px; vertical-align: 3px; color: var(--tone); white-space: nowrap; }
.message { margin-bottom: 8px; font-size: 16px; }
dl { display: grid; grid-template-columns: 84px 1fr; align-items: baseline; }
dt { color: var(--dim); } dd { margin: 0 0 3px; }
.replay { user-select: all; }
article details { margin-top: 16px; }
article details pre { padding: 12px; border-radius: 6px; background: var(--panel); }

.mismatch { display: grid; grid-template-columns: 1fr 1fr; gap: 12px; margin-top: 12px; }
.mismatch > div { padding: 8px 14px; border-left: 3px solid var(--tone); background: color-mix(in srgb, var(--tone) 9%, transparent); }
.mismatch h3 { color: var(--tone); }
.mismatch ul { padding-left: 18px; }

.timeline { display: grid; grid-template-columns: minmax(0, 1fr) 370px; gap: 16px; align-items: start; margin-top: 14px; }
.lanes { max-height: 78vh; overflow: auto; border: 1px solid var(--line); border-radius: 6px; }
.lanes ol { margin: 0; padding: 0; list-style: none; }
.actors, .step { display: grid; grid-template-columns: 64px repeat(var(--lanes), minmax(150px, 1fr)); min-width: calc(64px + var(--lanes) * 150px); }
.actors { position: sticky; top: 0; z-index: 2; border-bottom: 1px solid var(--line); background: var(--panel); }
.actors b { padding: 5px 20px; border-left: 1px solid var(--line); }
.step { position: relative; cursor: pointer; scroll-margin-top: 36px; }
.step:hover { background: var(--panel); }
.step[aria-current] { background: color-mix(in srgb, var(--blue) 14%, transparent); box-shadow: inset 3px 0 var(--blue); }
.timeline:not(:has(.every:checked)) .quiet { display: none; }
time { padding: 6px 8px; font-size: 11px; text-align: right; color: var(--dim); }
.lane { position: relative; min-width: 0; padding: 3px 8px 3px 20px; border-left: 1px solid var(--line); }
.was-open::before, .is-open::before { content: ''; position: absolute; left: 7px; top: 0; bottom: 0; width: 6px; background: var(--violet); }
.is-open:not(.was-open)::before { top: 8px; border-radius: 3px 3px 0 0; }
.was-open:not(.is-open)::before { bottom: 8px; border-radius: 0 0 3px 3px; }
.act { display: block; padding: 2px 8px; border: 1px solid var(--tone, var(--line)); border-radius: 5px; background: var(--paper); }
.act b { font-weight: 600; color: var(--tone, inherit); }
.act code { display: block; overflow: hidden; font-size: 11px; white-space: nowrap; text-overflow: ellipsis; color: var(--dim); }
.quiet .act { padding-block: 0; border-color: transparent; background: none; }
.quiet .act b { font-size: 12px; font-weight: normal; color: var(--dim); }
.crash .act { background: var(--red); } .crash .act b { color: var(--paper); }
.crash .act b::before { content: '✕ '; }
.illegal .act { outline: 2px solid var(--red); }
.illegal .act::after { content: 'The model cannot do this'; display: block; font-size: 12px; color: var(--red); }
.step > .act { position: absolute; inset: 3px 8px 3px 84px; padding: 0; text-align: center; }
.step.clock { min-height: 32px; }
.clock > .act { line-height: 24px; border-style: dashed; background: color-mix(in srgb, var(--amber) 12%, var(--paper)); }
.step.illegal > .act::after { display: inline; margin-left: 1em; }

aside { padding: 12px 14px; border-radius: 6px; background: var(--panel); }
.controls { display: flex; gap: 6px; align-items: center; font-size: 12px; }
.controls label { margin-left: auto; white-space: nowrap; }
button { padding: 3px 12px; border: 1px solid var(--line); border-radius: 5px; font: inherit; color: inherit; background: var(--paper); }
.now { margin-top: 10px; font-size: 15px; font-weight: 600; }
.command { margin-top: 4px; padding: 6px 8px; max-height: 30vh; overflow: auto; border-radius: 5px; background: var(--paper); }
.command:empty { display: none; }
.state { overflow-x: auto; }
.state table { width: 100%; font-size: 13px; }
.changed { background: color-mix(in srgb, var(--blue) 14%, transparent); }
.legend { margin-top: 14px; padding-top: 8px; border-top: 1px solid var(--line); font-size: 12px; }
.legend i { display: inline-block; width: 6px; height: 12px; border-radius: 3px; vertical-align: -2px; background: var(--violet); }

.simulation dl { grid-template-columns: 120px 1fr; font-size: 15px; }
.charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 520px), 1fr)); gap: 20px 32px; max-width: 1400px; margin: 20px 0; }
figure { display: grid; align-content: space-between; margin: 0; }
figcaption { display: flex; flex-wrap: wrap; gap: 0 14px; align-items: baseline; font-size: 12px; }
figcaption span::before { content: ''; display: inline-block; width: 14px; margin-right: 5px; border-top: 3px solid var(--tone); vertical-align: 3px; }
svg { width: 100%; }
svg text { font-size: 11px; fill: var(--dim); }
.grid { stroke: var(--line); }
.curve { fill: none; stroke: var(--tone); stroke-width: 2; }
.tone-0 { --tone: var(--blue); } .tone-1 { --tone: var(--violet); } .tone-2 { --tone: var(--green); }
.tone-3 { --tone: var(--amber); } .tone-4 { --tone: var(--red); } .tone-5 { --tone: var(--ink); }
/* Layouts often finish alike, so later curves let the earlier ones show through. */
.curve.tone-2 { stroke-dasharray: 12 8; } .curve.tone-3 { stroke-dasharray: 5 15; } .curve.tone-4 { stroke-dasharray: 3 6; }
.figures tr { border-bottom: 1px solid var(--line); }
.figures :is(td, th):not(:first-child) { padding-left: 20px; text-align: right; white-space: nowrap; }

@media (max-width: 1000px) {
  .cases { display: block; }
  nav { position: static; max-height: 30vh; }
  .timeline, .mismatch { grid-template-columns: minmax(0, 1fr); }
  .lanes { max-height: 50vh; }
}
`;
