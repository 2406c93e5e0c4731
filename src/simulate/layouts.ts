// The same chains and the same number of workers, laid out over queues in the ways that teams try.

import { UsageError } from '../errors.ts';
import { jobOf, settingsOf } from '../scenario/defaults.ts';
import type { Job, Pool, Scenario, Statement } from '../scenario/types.ts';
import { rewriteJobs, rewriteStatements, statementsOf } from '../scenario/walk.ts';
import { durationOf } from './shift.ts';
import { type SimulateOptions, type Simulation, simulate } from './simulate.ts';

export interface Layout {
  layout: string;
  scenario: Scenario;
}

export type Compared = Simulation & { layout: string };

function chainsOf(scenario: Scenario) {
  return statementsOf(scenario).flatMap(({ statement }) => ('chain' in statement ? [statement] : []));
}

/** One queue, one pool, and no cap. */
function plainOf(scenario: Scenario): Scenario {
  const flat = rewriteStatements(scenario, (statement) => {
    if (!('chain' in statement)) return [statement];
    const { queue: _queue, atOnce: _cap, ...chain } = statement;
    return [chain];
  });
  return {
    ...rewriteJobs(flat, ({ queue: _queue, ...job }) => job),
    settings: { ...scenario.settings, workers: settingsOf(scenario).workers, queues: ['default'] },
  };
}

/** Puts step N of each chain on `queues[N]`. A queue belongs to a job, so one that needs two is copied. */
function onQueues(plain: Scenario, queues: string[], workers?: Pool[]): Scenario {
  const jobs = new Map<string, Partial<Job>>(Object.entries(plain.jobs ?? {}));
  const placed = new Map<string, string | undefined>();
  function place(name: string, step: number): string {
    const queue = queues[step];
    if (!placed.has(name)) placed.set(name, queue);
    const copy = placed.get(name) === queue ? name : `${name} on ${queue}`;
    jobs.set(copy, { ...jobs.get(name), class: jobOf(plain, name).class, queue });
    return copy;
  }
  const rewrite = (statement: Statement): Statement[] => {
    if (!('chain' in statement)) return [statement];
    return [
      {
        ...statement,
        chain: statement.chain.map((link, step) => (typeof link === 'string' ? place(link, step) : link)),
      },
    ];
  };
  // Once for the jobs that it needs, and again to reach the chains that those jobs dispatch.
  rewriteStatements(plain, rewrite);
  const scenario = rewriteStatements({ ...plain, jobs: Object.fromEntries(jobs) }, rewrite);
  const polled = [...new Set(queues)].reverse();
  return { ...scenario, settings: { ...plain.settings, queues: polled, ...(workers && { workers }) } };
}

/** Each step gets one worker, and each further worker goes to the step with the most work for each. */
function poolsOf(plain: Scenario, queues: string[]): Pool[] {
  const pools = queues.map((queue, step) => {
    const work = chainsOf(plain).reduce((sum, { chain, times = 1 }) => {
      const link = chain[step];
      return sum + (typeof link === 'string' ? times * durationOf(plain, link) : 0);
    }, 0);
    return { count: 1, queue, work };
  });
  for (let left = settingsOf(plain).workers - pools.length; left > 0; left--) {
    pools.reduce((a, b) => (b.work / b.count > a.work / a.count ? b : a)).count++;
  }
  return pools.map(({ count, queue }) => ({ count, queues: [queue] }));
}

function capped(plain: Scenario, atOnce: number): Scenario {
  return rewriteStatements(plain, (statement) => {
    const fits =
      'chain' in statement && statement.times && statement.chain.every((link) => typeof link === 'string');
    return [fits ? { ...statement, atOnce } : statement];
  });
}

/** Without a `cap`, it is the scenario's own, or else the number of workers. */
function layoutsOf(scenario: Scenario, cap?: number): Layout[] {
  const chains = chainsOf(scenario);
  if (chains.length === 0)
    throw new UsageError('There are no layouts to compare, as the scenario has no "chain".');
  const { workers, pools } = settingsOf(scenario);
  const atOnce = cap ?? chains.find((chain) => chain.atOnce)?.atOnce ?? workers;
  const plain = plainOf(scenario);
  const steps = Math.max(...chains.map(({ chain }) => chain.length));
  const queues = Array.from({ length: steps }, (_, step) => (step === 0 ? 'default' : `step${step + 1}`));
  const isLaidOut =
    pools !== undefined ||
    chains.some((chain) => chain.atOnce ?? chain.queue) ||
    Object.values(scenario.jobs ?? {}).some(({ queue }) => queue !== undefined);
  const withCap = capped(plain, atOnce);
  return [
    ...(isLaidOut ? [{ layout: 'as written', scenario }] : []),
    { layout: 'plain', scenario: plain },
    {
      layout: 'continue queue',
      scenario: onQueues(
        plain,
        queues.map((queue, step) => (step === 0 ? queue : 'continue')),
      ),
    },
    { layout: 'queue for each step', scenario: onQueues(plain, queues) },
    ...(chainsOf(withCap).some((chain) => chain.atOnce)
      ? [{ layout: `cap of ${atOnce}`, scenario: withCap }]
      : []),
    { layout: 'pool for each step', scenario: onQueues(plain, queues, poolsOf(plain, queues)) },
  ];
}

/** Simulates each layout. The first is the scenario as it is written. */
export async function compareLayouts(
  scenario: Scenario,
  options: SimulateOptions & { cap?: number } = {},
): Promise<Compared[]> {
  const compared: Compared[] = [];
  for (const { layout, scenario: laidOut } of layoutsOf(scenario, options.cap)) {
    compared.push({ layout, ...(await simulate(laidOut, options)) });
  }
  return compared;
}
