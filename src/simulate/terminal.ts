// A simulation as text, with charts made of block characters.

import colors from 'picocolors';
import { columns } from '../report/terminal.ts';
import { escapeControls } from '../scenario/problem.ts';
import { comparisonRows, extentOf, figure, seconds, summaryRows, waitRows, warningsOf } from './figures.ts';
import type { Compared } from './layouts.ts';
import type { Sample } from './meter.ts';
import { resample, type Simulation } from './simulate.ts';

const WIDTH = 60;
const HEIGHT = 5;
const EIGHTHS = ' ▁▂▃▄▅▆▇█';

/** Top row first. Any value above zero shows. */
function bars(values: number[], top: number, height: number): string[] {
  return Array.from({ length: height }, (_, row) =>
    values
      .map((value) => {
        const eighths = Math.ceil((value / Math.max(top, 1)) * height * 8) - (height - 1 - row) * 8;
        return EIGHTHS[Math.min(8, Math.max(0, eighths))];
      })
      .join('')
      .trimEnd(),
  );
}

function valuesOf({ series }: Simulation, part: keyof Sample, end: number): number[] {
  return resample(series, end, WIDTH).map((sample) => sample[part]);
}

function axis(end: number, indent: number): string {
  return colors.dim(`${' '.repeat(indent)}0 s${seconds(end).padStart(WIDTH - 3)}`);
}

function chart(
  title: string,
  simulation: Simulation,
  part: keyof Sample,
  top: number,
  paint: (text: string) => string,
) {
  const rows = bars(valuesOf(simulation, part, simulation.end), top, HEIGHT);
  const label = (row: number) => (row === 0 ? figure(top) : row === HEIGHT - 1 ? '0' : '').padStart(9);
  return [
    title,
    ...rows.map((row, index) => `${colors.dim(`${label(index)} │`)}${paint(row)}`),
    axis(simulation.end, 11),
    '',
  ];
}

function table(rows: string[][]): string[] {
  return [...columns(rows.map((row) => row.map(escapeControls))), ''];
}

function warningLines(simulations: Simulation[]): string[] {
  return warningsOf(simulations).map((warning) => colors.yellow(escapeControls(warning)));
}

export function simulationLines(simulation: Simulation): string[] {
  const { chains, peak, end } = simulation;
  // The two counts of jobs share a scale, so that they can be compared by eye.
  const jobs = Math.max(peak.queued, peak.hidden);
  const charts = [
    ...chart('Chains finished', simulation, 'finished', chains.started, colors.green),
    ...chart('Jobs in the queue', simulation, 'queued', jobs, colors.blue),
    ...chart('Jobs hidden in payloads', simulation, 'hidden', jobs, colors.magenta),
  ];
  return [
    escapeControls(extentOf(simulation)),
    '',
    ...table(summaryRows(simulation)),
    ...(end > 0 ? charts : []),
    ...table(waitRows(simulation)),
    ...warningLines([simulation]),
  ];
}

export function comparisonLines(compared: Compared[]): string[] {
  const end = Math.max(...compared.map((each) => each.end));
  const top = Math.max(...compared.map(({ chains }) => chains.started));
  const indent = Math.max(...compared.map(({ layout }) => layout.length)) + 2;
  const curve = (each: Compared) =>
    bars(valuesOf(each, 'finished', end), top, 2).map(
      (row, index) =>
        `${(index === 1 ? each.layout : '').padEnd(indent - 1)}${colors.dim('│')}${colors.green(row)}`,
    );
  return [
    ...compared.slice(0, 1).map((each) => escapeControls(extentOf(each))),
    '',
    ...table(comparisonRows(compared)),
    'Chains finished',
    ...compared.flatMap(curve),
    axis(end, indent),
    '',
    ...warningLines(compared),
  ];
}
