import { extended } from './extended.ts';
import type { Job, Overlap, Scenario, Settings } from './types.ts';

export function settingsOf(scenario: Pick<Scenario, 'settings'> & Partial<Scenario>): Settings {
  const { workers = 1, ...written } = scenario.settings ?? {};
  const staff =
    typeof workers === 'number'
      ? { workers }
      : { workers: workers.reduce((sum, { count }) => sum + count, 0), pools: workers };
  return { queues: ['default'], afterCommit: false, retryAfter: 90, ...written, ...staff };
}

/** What a worker such as `w3` polls. */
export function queuesOf({ pools = [], queues }: Settings, worker: string): string[] {
  let number = Number(worker.slice(1));
  return pools.find(({ count }) => (number -= count) <= 0)?.queues ?? queues;
}

/** The default of queue:work, in seconds. */
export const DEFAULT_TIMEOUT = 60;

export function overlapKeyOf({ withoutOverlapping }: Overlap): string {
  return `withoutOverlapping:${withoutOverlapping}`;
}

export function overlapsOf({ middleware = [] }: Partial<Job>): Overlap[] {
  return middleware.filter((entry) => typeof entry !== 'string');
}

export function defaultJob(name: string): Job {
  return {
    class: name,
    uniqueId: '',
    unique: false,
    uniqueFor: 0,
    afterCommit: false,
    queue: undefined,
    tries: 1,
    backoff: 0,
    do: [],
    outcomes: ['ok'],
  };
}

export function jobOf(scenario: Scenario, name: string): Job {
  const jobs = scenario.jobs ?? {};
  return Object.hasOwn(jobs, name) ? extended(defaultJob(name), jobs[name] ?? {}) : defaultJob(name);
}

/** The unique lock that a job takes, as `expect.locks` names it. */
export function lockKeyOf(job: Job): string {
  return job.uniqueId === '' ? job.class : `${job.class}:${job.uniqueId}`;
}
