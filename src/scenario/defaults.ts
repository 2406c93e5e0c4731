import type { Job, Scenario, Settings } from './types.ts';

export function settingsOf(scenario: Scenario): Settings {
  return { workers: 1, queues: ['default'], afterCommit: false, retryAfter: 90, ...scenario.settings };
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
  return Object.hasOwn(jobs, name) ? { ...defaultJob(name), ...jobs[name] } : defaultJob(name);
}

/** The unique lock that a job takes, as `expect.locks` names it. */
export function lockKeyOf(job: Job): string {
  return job.uniqueId === '' ? job.class : `${job.class}:${job.uniqueId}`;
}
