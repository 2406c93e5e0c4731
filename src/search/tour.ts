// Where every campaign begins: the smallest use of each feature, run in the ways that most often go wrong.
// These cost a few dozen commands each, and what they find needs little shrinking.

import type { Job, Scenario, Statement, Step } from '../scenario/types.ts';
import { lockstep } from './interventions.ts';

const EXPIRY: Step = { advance: 90 };
const two = { workers: 2 };
const deferring = { afterCommit: true };

function twins(job: Partial<Job>): Scenario {
  const twin = { class: 'Twin', unique: true, ...job };
  return { jobs: { a: twin, b: twin }, requests: [[{ dispatch: 'a' }], [{ dispatch: 'b' }]] };
}

function alone(job: Partial<Job>): Scenario {
  return { settings: two, jobs: { a: job }, requests: [[{ dispatch: 'a' }]] };
}

function of(jobs: Scenario['jobs'], ...statements: Statement[]): Scenario {
  return { jobs, requests: [statements] };
}

function scheduled(program: Scenario, ...schedule: Step[]): Scenario {
  return { ...program, schedule };
}

const run = (actor: string, until?: string): Step => ({ run: actor, ...(until && { until }) });

const BATCH: Scenario = { settings: two, requests: [[{ batch: ['a', 'b'] }]] };
const CHAIN = of({ a: { tries: 2 }, b: { outcomes: ['throw'] } }, { chain: ['a', 'b', 'c'] });
const RETRIED = alone({ tries: 3, outcomes: ['release', 'ok'] });
const DEFERRED: Scenario = {
  settings: deferring,
  ...of({ a: { unique: true } }, { transaction: [{ write: 'order' }, { dispatch: 'a' }] }),
};

/** Small enough for a fault or a rival at every one of their commands. */
export const SMALL_PROGRAMS: Scenario[] = [
  twins({ uniqueFor: 60 }),
  alone({ tries: 2, outcomes: ['throw', 'ok'] }),
  { ...BATCH, jobs: { a: { tries: 2 }, b: { outcomes: ['throw'] } } },
  CHAIN,
  DEFERRED,
  { ...of({ a: { do: [{ add: ['c'] }] } }, { batch: ['a', 'b'] }), settings: two },
  of({ b: { unique: true }, c: { class: 'b', unique: true } }, { chain: ['a', 'b'] }, { dispatch: 'c' }),
  {
    settings: deferring,
    requests: [[{ transaction: [{ dispatch: 'a' }, { transaction: [], outcomes: ['deadlock'] }] }]],
  },
  {
    settings: deferring,
    ...of({ a: { unique: true } }, { transaction: [{ dispatch: 'a' }], outcomes: ['failCommit', 'commit'] }),
  },
  of({ a: { tries: 2, do: [{ add: ['b'] }] } }, { chain: [{ batch: ['a'] }, 'c'] }),
  of({ a: { unique: true }, b: { class: 'a', unique: true } }, { dispatch: 'a' }, { batch: ['b'] }),
];

export const TOUR: Scenario[] = [
  // Two actors do the same thing at the same time.
  scheduled(
    twins({ uniqueFor: 60, tries: 3, outcomes: ['throw', 'release', 'throw'] }),
    ...lockstep('r1', 'r2', 3),
  ),
  scheduled(BATCH, run('r1'), ...lockstep('w1', 'w2', 12)),
  // A worker outlives its reservation, or dies with it.
  scheduled(RETRIED, run('r1'), run('w1', 'run a'), EXPIRY, run('w2', 'run a'), run('w1'), run('w2')),
  scheduled(
    alone({ tries: 2 }),
    run('r1'),
    run('w1', 'run a'),
    { crash: 'w1' },
    EXPIRY,
    ...lockstep('w1', 'w2', 4),
  ),
  // Transactions that commit, fail and nest, around a job that waits for them.
  {
    settings: deferring,
    ...of(
      { a: { unique: true } },
      { transaction: [{ transaction: [{ dispatch: 'a' }] }], outcomes: ['deadlock', 'commit'] },
      { transaction: [{ transaction: [{ transaction: [{ dispatch: 'b' }] }], outcomes: ['rollback'] }] },
    ),
  },
  // Failures, and what an operator does about them.
  scheduled(CHAIN, 'drain', { retry: 'all' }),
  // The order of ready, delayed and released jobs.
  of(
    { a: { tries: 2, outcomes: ['release', 'ok'] }, c: { tries: 2, backoff: 10, outcomes: ['throw', 'ok'] } },
    { dispatch: 'a' },
    { dispatch: 'b', delay: 5 },
    { dispatch: 'c' },
  ),
  // A lock runs out, and is taken by a twin, or by two at once.
  scheduled(twins({ uniqueFor: 60 }), run('r1'), { advance: 59 }, { advance: 1 }, run('r2')),
  scheduled(
    {
      ...twins({ uniqueFor: 60 }),
      requests: [[{ dispatch: 'a' }], [{ dispatch: 'b' }], [{ dispatch: 'b' }]],
    },
    run('r1'),
    { advance: 60 },
    ...lockstep('r2', 'r3', 3),
  ),
  // It runs out in the middle of being freed.
  scheduled(
    twins({ uniqueFor: 60 }),
    run('r1'),
    run('w1', 'run a'),
    { run: 'w1', steps: 1 },
    { advance: 60 },
    run('r2'),
  ),
  // One connection commits while another has a savepoint's job waiting.
  {
    settings: deferring,
    requests: [
      [{ transaction: [{ transaction: [{ dispatch: 'a' }] }, { transaction: [], connection: 'reporting' }] }],
    ],
  },
  // A reply is lost.
  scheduled(twins({}), run('r1', 'lock a'), { drop: 'r1' }),
  scheduled(alone({}), run('r1', 'push a'), { drop: 'r1' }),
  of({ a: { outcomes: ['fail'] }, b: { outcomes: ['throw'] } }, { batch: ['a', 'b', 'c'] }),
  {
    settings: { queues: ['high', 'default'] },
    ...of({ b: { queue: 'default' } }, { dispatch: 'd' }, { chain: ['a', 'b', 'c'], queue: 'high' }),
  },
  twins({ unique: 'untilProcessing', tries: 2, outcomes: ['release', 'ok'] }),
  of(
    { b: { afterCommit: true, unique: true }, c: { afterCommit: true } },
    {
      transaction: [{ dispatch: 'a' }, { dispatch: 'b' }, { dispatch: 'c', afterCommit: false }],
      outcomes: ['rollback'],
    },
  ),
  of({ b: { do: [{ add: ['d'] }] } }, { chain: [{ batch: [['a', 'b']], allowFailures: true }, 'c'] }),
  // Two members grow their batch at once.
  scheduled(
    { ...BATCH, jobs: { a: { do: [{ add: ['c'] }] }, b: { do: [{ add: ['d'] }] } } },
    run('r1'),
    ...lockstep('w1', 'w2', 8),
  ),
];
