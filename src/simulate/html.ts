// A simulation as one offline page, with charts in SVG.

import { page } from '../report/html/page.ts';
import { type Markup, markup } from '../report/markup.ts';
import { comparisonRows, extentOf, figure, seconds, summaryRows, waitRows, warningsOf } from './figures.ts';
import type { Compared } from './layouts.ts';
import type { Sample } from './meter.ts';
import type { Simulation } from './simulate.ts';

interface Curve {
  name: string;
  series: Sample[];
  part: keyof Sample;
}

const PLOT = { left: 58, top: 10, width: 500, height: 200 };

/** Round numbers from zero to at least `most`. */
function ticksTo(most: number): number[] {
  const rough = Math.max(most / 7, 1);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = ([1, 2, 5].find((factor) => factor * unit >= rough) ?? 10) * unit;
  return Array.from({ length: Math.max(1, Math.ceil(most / step)) + 1 }, (_, index) => index * step);
}

function chart(title: string, curves: Curve[], end: number, most: number): Markup {
  const [times, counts] = [ticksTo(end).filter((time) => time <= end), ticksTo(most)];
  const x = (time: number) => (PLOT.left + (time / Math.max(end, 1)) * PLOT.width).toFixed(1);
  const y = (count: number) => (PLOT.top + (1 - count / (counts.at(-1) ?? 1)) * PLOT.height).toFixed(1);
  const grid = counts.map(
    (count) =>
      markup`<path class="grid" d="M${x(0)} ${y(count)}h${PLOT.width}"/><text x="${PLOT.left - 8}" y="${y(count)}" dy="4" text-anchor="end">${figure(count)}</text>`,
  );
  const labels = times.map(
    (time) => markup`<text x="${x(time)}" y="${y(0)}" dy="20" text-anchor="middle">${seconds(time)}</text>`,
  );
  const paths = curves.map(({ name, series, part }, index) => {
    const steps = series.map((sample) => `H${x(sample.time)}V${y(sample[part])}`).join('');
    return markup`<path class="curve tone-${index}" d="M${x(0)} ${y(series[0]?.[part] ?? 0)}${steps}"><title>${name}</title></path>`;
  });
  const legend = curves.map(({ name }, index) => markup`<span class="tone-${index}">${name}</span>`);
  return markup`<figure><figcaption><h3>${title}</h3>${curves.length > 1 && legend}</figcaption>
<svg viewBox="0 0 590 240" role="img" aria-label="${title}">${grid}${labels}${paths}</svg></figure>\n`;
}

function table([header = [], ...rows]: string[][]): Markup {
  const body = rows.map((row) => markup`<tr>${row.map((cell) => markup`<td>${cell}</td>`)}</tr>`);
  return markup`<table class="figures"><tr>${header.map((cell) => markup`<th>${cell}</th>`)}</tr>${body}</table>`;
}

function jobsChart(title: string, { series }: Simulation, end: number, most: number): Markup {
  const curves: Curve[] = [
    { name: 'in the queue', series, part: 'queued' },
    { name: 'hidden in payloads', series, part: 'hidden' },
  ];
  return chart(title, curves, end, most);
}

function simulationPage(title: string, simulations: Simulation[], body: Markup): string {
  const [first] = simulations;
  const warnings = warningsOf(simulations).map(
    (warning) => markup`<p class="verdict inconclusive">${warning}</p>`,
  );
  return page(
    title,
    markup`<header><h1>${title}</h1><p class="dim">${first && extentOf(first)}</p>${warnings}</header>
<article class="simulation">${body}</article>`,
  );
}

const mostJobs = ({ peak }: Simulation) => Math.max(peak.queued, peak.hidden);

export function simulationHtml(title: string, simulation: Simulation): string {
  const { series, end, chains } = simulation;
  const summary = summaryRows(simulation).map(([name, value]) => markup`<dt>${name}</dt><dd>${value}</dd>`);
  const charts = [
    chart('Chains finished', [{ name: 'finished', series, part: 'finished' }], end, chains.started),
    jobsChart('Jobs', simulation, end, mostJobs(simulation)),
  ];
  return simulationPage(
    title,
    [simulation],
    markup`<dl>${summary}</dl><div class="charts">${charts}</div>${table(waitRows(simulation))}`,
  );
}

/** All charts share their scales. */
export function comparisonHtml(title: string, compared: Compared[]): string {
  const most = (of: (each: Compared) => number) => Math.max(...compared.map(of));
  const end = most((each) => each.end);
  const finished = compared.map(({ layout, series }): Curve => ({ name: layout, series, part: 'finished' }));
  const charts = [
    chart(
      'Chains finished',
      finished,
      end,
      most(({ chains }) => chains.started),
    ),
    ...compared.map((each) => jobsChart(`Jobs: ${each.layout}`, each, end, most(mostJobs))),
  ];
  return simulationPage(
    title,
    compared,
    markup`${table(comparisonRows(compared))}<div class="charts">${charts}</div>`,
  );
}
