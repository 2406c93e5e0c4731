// A simulation's figures in words, for the terminal and the page alike.

import { counted } from '../report/terminal.ts';
import type { Compared } from './layouts.ts';
import type { Simulation } from './simulate.ts';

const MOST_JOBS_LISTED = 12;

export const figure = (value: number) => value.toLocaleString('en');

export function seconds(time: number | null): string {
  return time === null ? 'never' : `${figure(time)} s`;
}

/** In thousands, as on a network bill. */
export function size(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${figure(Number((bytes / 1000 ** power).toPrecision(3)))} ${['B', 'KB', 'MB', 'GB'][power]}`;
}

export function extentOf({ chains, runs, workers, target }: Simulation): string {
  return `${counted(chains.started, 'chain')}, ${counted(runs, 'job')} run by ${counted(workers, 'worker')}, on ${target}.`;
}

export function summaryRows({ first, median, last, chains, waits, peak, bytes }: Simulation): string[][] {
  const unfinished = chains.started - chains.finished;
  return [
    [
      'Chains finish',
      first === null ? 'none' : `first ${seconds(first)}, median ${seconds(median)}, last ${seconds(last)}`,
    ],
    ...(unfinished > 0
      ? [['Never finish', `${counted(unfinished, 'chain')}, of which ${figure(chains.failed)} failed`]]
      : []),
    [
      'Jobs wait',
      `median ${seconds(waits.median)}, 95% within ${seconds(waits.p95)}, longest ${seconds(waits.longest)}`,
    ],
    ['At most', `${counted(peak.queued, 'job')} in the queue, and ${figure(peak.hidden)} hidden in payloads`],
    ['Written', `about ${size(bytes.written)}, and ${size(bytes.largestPayload)} in the largest payload`],
  ];
}

/** The first row is the header. */
export function waitRows({ waitsByJob }: Simulation): string[][] {
  const more = waitsByJob.length - MOST_JOBS_LISTED;
  return [
    ['Job', 'Taken', 'Median wait', 'Longest wait'],
    ...waitsByJob
      .slice(0, MOST_JOBS_LISTED)
      .map(({ job, count, median, longest }) => [job, figure(count), seconds(median), seconds(longest)]),
    ...(more > 0 ? [[`and ${more} more`]] : []),
  ];
}

/** The first row is the header. */
export function comparisonRows(compared: Compared[]): string[][] {
  return [
    ['Layout', 'Workers', 'Finished', 'First', 'Median', 'Last', 'Longest wait', 'Queued', 'Hidden'],
    ...compared.map(({ layout, workers, chains, first, median, last, waits, peak }) => [
      layout,
      ...[workers, chains.finished].map(figure),
      ...[first, median, last, waits.longest].map(seconds),
      ...[peak.queued, peak.hidden].map(figure),
    ]),
  ];
}

export function warningsOf(compared: Simulation[]): string[] {
  return [...new Set(compared.flatMap(({ warnings }) => warnings))];
}
