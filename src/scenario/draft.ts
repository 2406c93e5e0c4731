// A program while it is being generated, and the jobs that go into it.
import type { Dice } from './dice.ts';
import type { Feature } from './features.ts';
import type { Connection, Job, JobOutcome } from './types.ts';

/** Where a statement is being written. */
export interface Scope {
  /** The connections of the transactions around it. */
  transactions: Connection[];
  /** How many handlers deep it is; 0 in a request. */
  handlers: number;
}

export interface Draft {
  dice: Dice;
  features: Set<Feature>;
  /** Once this many jobs are placed, only what has been started is finished. */
  size: number;
  placed: number;
  jobs: Map<string, Partial<Job>>;
  /** Jobs that may be dispatched again. Their handlers are complete, so no cycle can form. */
  reusable: string[];
  groups: { chain: number; batch: number };
  /** The keys of each unique class. Its jobs share them, as instances of a PHP class would. */
  uniqueClasses: Partial<Job>[];
}

/** Around the default retryAfter of 90, so that due times fall before, on and after an expiry. */
export const DURATIONS = [10, 60, 90, 600];

export const hasRoom = (draft: Draft) => draft.placed < draft.size;

/** Whether to use a feature here. Never, if the program does not have it. */
export function uses(draft: Draft, feature: Feature, probability: number): boolean {
  return draft.features.has(feature) && draft.dice.chance(probability);
}

/** Picks among the options whose feature the program has, or which need none. */
export function pickAllowed<T>(draft: Draft, options: [option: T, needs?: Feature][]): T {
  return draft.dice.pick(options.filter(([, needs]) => needs === undefined || draft.features.has(needs)))[0];
}

export function someQueue({ dice }: Draft): string {
  return dice.chance(0.05) ? 'unpolled' : dice.pick(['high', 'high', 'low', 'default']);
}

export function uniqueClass(draft: Draft, name: string): Partial<Job> {
  return {
    class: name,
    ...(uses(draft, 'afterCommit', 0.25) && { afterCommit: true }),
    unique: uses(draft, 'untilProcessing', 0.8) ? 'untilProcessing' : true,
    ...(uses(draft, 'uniqueFor', 0.8) && { uniqueFor: draft.dice.pick(DURATIONS) }),
  };
}

/** Everything about a job but its handler's statements. */
export function jobKeys(draft: Draft, hasStatements: boolean): Partial<Job> {
  const { dice } = draft;
  const job: Partial<Job> = {};
  if (uses(draft, 'unique', 0.6)) {
    Object.assign(job, draft.uniqueClasses[dice.chance(0.1) ? 1 : 0]);
    if (dice.chance(0.15)) job.uniqueId = dice.pick(['x', 'x', 'y']);
  } else if (uses(draft, 'afterCommit', 0.2)) {
    job.afterCommit = true;
  }
  if (uses(draft, 'queues', 0.5)) job.queue = someQueue(draft);
  if (uses(draft, 'failure', 0.45) || uses(draft, 'release', 0.4)) job.outcomes = jobOutcomes(draft);
  if (uses(draft, 'tries', 0.7)) {
    // Statements can throw on every run, whatever the outcomes say.
    // So can the hand-off to a link whose model is gone.
    const mustEnd =
      !hasStatements && !draft.features.has('model') && ['ok', 'fail'].includes(job.outcomes?.at(-1) ?? 'ok');
    job.tries = dice.pick(mustEnd ? [2, 2, 2, 3, 0] : [2, 2, 3]);
  }
  if (uses(draft, 'backoff', 0.6)) job.backoff = dice.pick(DURATIONS);
  return job;
}

function jobOutcomes(draft: Draft): JobOutcome[] {
  const setback = () =>
    pickAllowed<JobOutcome>(draft, [
      ['throw', 'failure'],
      ['throw', 'failure'],
      ['fail', 'failure'],
      ['release', 'release'],
      ['release', 'release'],
    ]);
  const shape = draft.dice.pick(['x', 'x', 'x ok', 'x ok', 'x x', 'x x ok', 'ok x']);
  return shape.split(' ').map((slot) => (slot === 'ok' ? 'ok' : setback()));
}
