// What can be done to a run at a point: a fault, or letting other actors go first.

import { effectText } from '../run/history.ts';
import { actorsOf } from '../run/run.ts';
import { jobOf, overlapsOf, settingsOf } from '../scenario/defaults.ts';
import { extended } from '../scenario/extended.ts';
import { featuresOf } from '../scenario/features.ts';
import type { Scenario, Step } from '../scenario/types.ts';
import { jobNamesOf, statementsOf } from '../scenario/walk.ts';
import { type Point, pointsOf } from './points.ts';
import type { Bench, Trial } from './trial.ts';

export const FAULTS = ['crash', 'drop', 'refuse', 'advance', 'retry', 'flush'] as const;
export type Fault = (typeof FAULTS)[number];
export type InterventionKind = Fault | 'overtake';

/** One of the options, by a seeded chance. */
export type Choose = <T>(options: T[]) => T | undefined;

export function faultOf(step: Step): Fault | undefined {
  return typeof step === 'string' ? undefined : FAULTS.find((fault) => fault in step);
}

export function faultsOf({ schedule = [] }: Scenario): Fault[] {
  return schedule.flatMap((step) => faultOf(step) ?? []);
}

/** Those of `names` that are features of the scenario, or kinds of fault in it. */
export function usedAmong(names: readonly string[], scenario: Scenario): string[] {
  const used = new Set<string>([...featuresOf(scenario), ...faultsOf(scenario)]);
  return names.filter((name) => used.has(name));
}

/** A scenario, and how many of its steps a further intervention must leave as they are. */
export interface Case {
  scenario: Scenario;
  fixed: number;
}

const MOST_WORKERS = 3;

export function openPoints({ history, scenario }: Trial, fixed: number, effectsOnly: boolean): Point[] {
  return pointsOf(history, scenario.schedule ?? [], fixed).filter(
    ({ beyond }) => !effectsOnly || beyond === 0,
  );
}

/** The waits that end something in this program, and the last second of each. */
export function durationsOf(scenario: Scenario, ofTarget: number[]): number[] {
  const jobs = jobNamesOf(scenario).map((name) => jobOf(scenario, name));
  const delays = statementsOf(scenario).map(({ statement }) =>
    'delay' in statement ? (statement.delay ?? 0) : 0,
  );
  const waits = [
    settingsOf(scenario).retryAfter,
    ...jobs.flatMap((job) => [job.uniqueFor, job.backoff, job.retryUntil ?? 0]),
    ...jobs.flatMap(overlapsOf).map(({ expireAfter = 0 }) => expireAfter),
    ...delays,
    ...ofTarget,
  ];
  return [...new Set(waits.flatMap((seconds) => [seconds, seconds - 1]))].filter((seconds) => seconds > 0);
}

/** Ways for others to go on while the actor waits. One more worker is hired if it needs a rival. */
function overtakings(scenario: Scenario, { actor, after, before }: Point): Step[][] {
  const { requests, workers } = actorsOf(scenario);
  const touched = (name: string) =>
    before.some((step) => typeof step !== 'string' && 'run' in step && step.run === name);
  const finished = (name: string) =>
    before.some(
      (step) =>
        typeof step !== 'string' && 'run' in step && step.run === name && Object.keys(step).length === 1,
    );
  const waiting = requests.filter((name) => name !== actor && !finished(name));
  const mayHire = workers.length < MOST_WORKERS && !settingsOf(scenario).pools;
  const spare = mayHire && workers.every((name) => name === actor || touched(name));
  const rivals = [...workers, ...(spare && after !== 'done' ? [`w${workers.length + 1}`] : [])].filter(
    (name) => name !== actor,
  );
  const orders = [
    ...waiting.flatMap((request) => [[request], ...rivals.slice(0, 1).map((worker) => [request, worker])]),
    ...rivals.flatMap((worker) => [[worker], [worker, worker], [worker, worker, worker, worker]]),
  ];
  return orders.map((order) => order.map((run) => ({ run })));
}

export function withSchedule(scenario: Scenario, kept: Step[], loose: Step[] = []): Case {
  const hired = loose.flatMap((step) =>
    typeof step !== 'string' && 'run' in step && step.run.startsWith('w') ? Number(step.run.slice(1)) : [],
  );
  const workers = Math.max(0, ...hired);
  const settings =
    workers > settingsOf(scenario).workers ? { settings: { ...scenario.settings, workers } } : {};
  return { scenario: extended(scenario, { ...settings, schedule: [...kept, ...loose] }), fixed: kept.length };
}

/** Every intervention of one kind that makes sense at a point. */
export function interventionsAt(
  scenario: Scenario,
  point: Point,
  kind: InterventionKind,
  waits: number[] = [],
): Case[] {
  const { actor, after, before, reach, effects } = point;
  const here = [...before, ...reach];
  const then = (...steps: Step[]) => withSchedule(scenario, [...here, ...steps]);
  switch (kind) {
    case 'crash':
      return after === 'done' || point.idling ? [] : [then({ crash: actor })];
    case 'drop':
      return after === 'command' ? [then({ drop: actor })] : [];
    case 'refuse': {
      const effect = after === 'command' && reach.length === 1 ? effects.at(-1) : undefined;
      const named = effect
        ? [withSchedule(scenario, [...before, { refuse: actor, at: effectText(effect) }])]
        : [];
      return [...named, then({ refuse: actor })];
    }
    case 'advance':
      return durationsOf(scenario, waits).flatMap((advance) =>
        [[], ...overtakings(scenario, point)].map((others) =>
          withSchedule(scenario, [...here, { advance }], others),
        ),
      );
    case 'retry':
      return point.hasFailedJobs ? [then({ retry: 'all' })] : [];
    case 'flush':
      return point.hasFailedJobs ? [then({ flush: 'all' })] : [];
    case 'overtake':
      return overtakings(scenario, point).map((others) => withSchedule(scenario, here, others));
  }
}

/** The plainest few interventions of each kind, at each point of a serial run where something is going on. */
export function singleInterventions(serial: Trial, kinds: InterventionKind[], bench: Bench): Case[] {
  return openPoints(serial, 0, bench.isModel)
    .filter(({ idling }) => !idling)
    .flatMap((point) =>
      kinds.flatMap((kind) => interventionsAt(serial.scenario, point, kind, bench.waits).slice(0, 3)),
    );
}
