// Shorthand for the tour's scenarios.

import type { Job, Scenario, Statement, Step } from '../../scenario/types.ts';

/** Scenarios by what they do, in the order in which they run. */
export type Stops = Record<string, Scenario>;

/** A job that no stop has. */
export const NEWCOMER = 'z';
export const EXPIRY: Step = { advance: 90 };
export const TWO_WORKERS = { workers: 2 };
export const DEFERRING = { afterCommit: true };
export const TWO_QUEUES = { queues: ['high', 'default'] };

/** Two requests dispatch a job each, and the jobs compete for one lock. */
export function twins(job: Partial<Job>): Scenario {
  const twin = { class: 'Twin', unique: true, ...job };
  return { jobs: { a: twin, b: twin }, requests: [[{ dispatch: 'a' }], [{ dispatch: 'b' }]] };
}

/** One job, and two workers. */
export function alone(job: Partial<Job>): Scenario {
  return { settings: TWO_WORKERS, jobs: { a: job }, requests: [[{ dispatch: 'a' }]] };
}

/** One request. */
export function of(jobs: Scenario['jobs'], ...statements: Statement[]): Scenario {
  return { jobs, requests: [statements] };
}

export function under(settings: Scenario['settings'], program: Scenario): Scenario {
  return { ...program, settings: { ...program.settings, ...settings } };
}

export function scheduled(program: Scenario, ...steps: (Step | Step[])[]): Scenario {
  return { ...program, schedule: steps.flat() };
}

export function run(actor: string, until?: string): Step {
  return { run: actor, ...(until && { until }) };
}

export function dispatch(job: string, options: { afterCommit?: boolean; delay?: number } = {}): Statement {
  return { dispatch: job, ...options };
}

/** The actor's command has this effect, and the reply is lost. */
export function lost(actor: string, effect: string): Step[] {
  return [run(actor, effect), { drop: actor }];
}

/** The actor does its task, in which the command that would have this effect is refused. */
export function refused(actor: string, effect: string): Step[] {
  return [{ refuse: actor, at: effect }, run(actor)];
}

/** Two actors take turns by the command, so that each reads before the other writes. */
export function lockstep(first: string, second: string, turns: number): Step[] {
  return Array.from({ length: 2 * turns }, (_, turn) => ({ run: turn % 2 === 0 ? first : second, steps: 1 }));
}
