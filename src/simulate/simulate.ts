// When the chains of a workload finish, on the same scheduler, protocol and drivers as a check.

import type { TargetOptions } from '../api/options.ts';
import { setUp } from '../api/set-up.ts';
import { UsageError } from '../errors.ts';
import { EPOCH } from '../gate/command.ts';
import { DEFAULT_TIMEOUT, jobOf, settingsOf } from '../scenario/defaults.ts';
import { formatPath, formatProblem, type Problem } from '../scenario/problem.ts';
import { validateScenario } from '../scenario/read.ts';
import type { Scenario } from '../scenario/types.ts';
import { jobNamesOf, statementsOf } from '../scenario/walk.ts';
import { withSession } from '../targets.ts';
import { memoryFeed, snapshotFeed } from './feed.ts';
import type { Sample } from './meter.ts';
import { durationOf, isSimulated, Shift, type ShiftOptions } from './shift.ts';

export type SimulateOptions = TargetOptions & ShiftOptions;

export interface Waits {
  count: number;
  median: number;
  p95: number;
  longest: number;
}

/** Times are in seconds since the start. */
export interface Simulation {
  target: string;
  /** When chains finished, or null if none did. */
  first: number | null;
  median: number | null;
  last: number | null;
  /** When nothing was left to do. */
  end: number;
  workers: number;
  /** `failed` ones called their catch and never finished. */
  chains: { started: number; finished: number; failed: number };
  /** Handlers that started. */
  runs: number;
  /** Commands that the actors sent. */
  commands: number;
  waits: Waits;
  waitsByJob: (Waits & { job: string })[];
  peak: { queued: number; hidden: number };
  /** An estimate of what Laravel writes to the queue. */
  bytes: { written: number; largestPayload: number };
  /** What a reader of the figures should know. */
  warnings: string[];
  /** The state at evenly spaced times, or at each change if there were few. */
  series: Sample[];
  /** When each chain finished, earliest first. */
  finishes: number[];
}

const MOST_SAMPLES = 400;

/** By nearest rank, so it is always one of the values. */
function quantile(sorted: number[], share: number): number | undefined {
  return sorted[Math.max(0, Math.ceil(sorted.length * share) - 1)];
}

function waitsOf(seconds: number[]): Waits {
  const sorted = seconds.toSorted((a, b) => a - b);
  const at = (share: number) => quantile(sorted, share) ?? 0;
  return { count: sorted.length, median: at(0.5), p95: at(0.95), longest: at(1) };
}

/** The state at `count` evenly spaced times from 0 to `end`. */
export function resample(samples: Sample[], end: number, count: number): Sample[] {
  let at = 0;
  return Array.from({ length: count }, (_, index) => {
    const time = Math.round((end * index) / (count - 1));
    while ((samples[at + 1]?.time ?? Infinity) <= time) at++;
    return { queued: 0, hidden: 0, finished: 0, ...samples[at], time };
  });
}

function warningsOf(scenario: Scenario, { meter }: Shift): string[] {
  const { retryAfter } = settingsOf(scenario);
  const jobs = jobNamesOf(scenario);
  const slow = jobs.filter((job) => durationOf(scenario, job) > retryAfter);
  const overdue = jobs.filter(
    (job) => durationOf(scenario, job) > ((jobOf(scenario, job).timeout ?? DEFAULT_TIMEOUT) || Infinity),
  );
  return [
    jobs.every((job) => durationOf(scenario, job) === 0) &&
      'No job takes any time. Give a "duration" in seconds, under settings or for each job.',
    slow.length > 0 &&
      `Longer than retryAfter (${retryAfter} s), so another worker may take it while it runs: ${slow.join(', ')}.`,
    overdue.length > 0 &&
      `Longer than its timeout, so queue:work would kill it, which is not simulated: ${overdue.join(', ')}.`,
    meter.expired > 0 && `Jobs taken again after their reservation ran out: ${meter.expired}.`,
    meter.queued > 0 && `Jobs left on queues that no worker polls: ${meter.queued}.`,
  ].filter((warning) => typeof warning === 'string');
}

/** The first thing in a valid scenario that a simulation cannot follow. */
export function unsimulated(scenario: Scenario): Problem | undefined {
  const step = scenario.schedule?.findIndex((each) => !isSimulated(each)) ?? -1;
  const sleep = statementsOf(scenario).find(({ statement }) => 'sleep' in statement);
  if (sleep)
    return { path: sleep.path, cause: 'simulate does not follow "sleep"', fix: 'Give the job a "duration".' };
  if (step < 0) return undefined;
  return {
    path: ['schedule', step],
    cause: 'simulate does not follow this step, since its workers run all the time',
    fix: 'Use drain, advance, retry, flush, run of a whole request, or crash of a worker.',
  };
}

/** Runs a workload on the virtual clock, with each job taking its `duration`. */
export async function simulate(workload: Scenario, options: SimulateOptions = {}): Promise<Simulation> {
  const scenario = validateScenario({ ...workload, require: undefined, expect: undefined });
  const problem = unsimulated(scenario);
  if (problem) throw new UsageError(formatProblem(formatPath(problem.path), problem));
  const { target, name, byName } = await setUp(options);
  const feed = byName && name === 'memory' ? memoryFeed() : snapshotFeed(target);
  const shift = await withSession(feed.target, options, async (session) => {
    const shift = new Shift(scenario, session, feed, options);
    await shift.perform();
    return shift;
  });

  const { meter, scheduler, commands } = shift;
  const { samples, waits, caught } = meter;
  const finishes = [...meter.finishes.values()];
  const end = scheduler.now - EPOCH;
  const peakOf = (part: keyof Sample) => samples.reduce((most, sample) => Math.max(most, sample[part]), 0);
  return {
    target: target.description,
    first: quantile(finishes, 0) ?? null,
    median: quantile(finishes, 0.5) ?? null,
    last: quantile(finishes, 1) ?? null,
    end,
    workers: settingsOf(scenario).workers,
    chains: {
      started: scheduler.catalog.chains.size,
      finished: finishes.length,
      failed: [...caught].filter((chain) => !meter.finishes.has(chain)).length,
    },
    runs: meter.runs,
    commands,
    waits: waitsOf([...waits.values()].flat()),
    waitsByJob: [...waits].map(([job, seconds]) => ({ job, ...waitsOf(seconds) })),
    peak: { queued: peakOf('queued'), hidden: peakOf('hidden') },
    bytes: meter.bytes,
    warnings: warningsOf(scenario, shift),
    series: samples.length > MOST_SAMPLES ? resample(samples, end, MOST_SAMPLES) : samples,
    finishes,
  };
}
