// Each kind of trouble, once, at each kind of place that the tour passes on this target. Chance spends most
// of its faults on polls, and seldom reaches the middle of a failure or of a transaction.

import type { Event } from '../run/history.ts';
import { actorsOf } from '../run/run.ts';
import { jobOf, settingsOf } from '../scenario/defaults.ts';
import type { Scenario, Step } from '../scenario/types.ts';
import { jobNamesOf } from '../scenario/walk.ts';
import { fingerprint } from './distinct.ts';
import { type Fault, faultsOf, openPoints, withSchedule } from './interventions.ts';
import type { Point } from './points.ts';
import { dispatch, NEWCOMER } from './tour/parts.ts';
import type { Bench, Trial } from './trial.ts';

export interface SweepSpace {
  tour: Scenario[];
  faultKinds: Fault[];
  faults: number;
}

/** Enough of a command to tell its verb and its table or script, and seldom its values. */
const TELLING_CHARACTERS = 28;

/** What an event shows of where its actor is, without the names of any one program. */
function landmarkOf(event: Event): string | undefined {
  if (event.type === 'task') return event.task.kind;
  if (event.type === 'state') return [...new Set(event.effects.map(({ kind }) => kind))].join() || 'change';
  if (event.type !== 'mark') return undefined;
  const { mark } = event;
  return 'outcome' in mark ? mark.outcome : 'kind' in mark ? mark.kind : mark.mark;
}

function commandOf(event: Event): string | undefined {
  return event.type === 'command'
    ? event.text?.replaceAll(/\d/g, '').slice(0, TELLING_CHARACTERS)
    : undefined;
}

/** The actor's nearest command and landmark on each side of a point, within its task. */
function surroundingsOf(events: Event[], { actor, at }: Point) {
  const nearest = (side: Event[]) => {
    const own = side.filter((event) => 'actor' in event && event.actor === actor);
    return { command: own.map(commandOf).find(Boolean), landmark: own.map(landmarkOf).find(Boolean) };
  };
  const later = events.slice(at + 1);
  const end = later.findIndex((event) => event.type === 'done' && event.actor === actor);
  return { last: nearest(events.slice(0, at + 1).reverse()), next: nearest(later.slice(0, end)) };
}

/** One more request asks for the program's locks and queues a job, and one more worker works up to that job. */
function withRivals(stop: Scenario, steps: Step[]): Scenario {
  const { requests, workers } = actorsOf(stop);
  const unique = jobNamesOf(stop).filter((name) => jobOf(stop, name).unique);
  const latecomer = [...unique, NEWCOMER].map((name) => dispatch(name));
  const rivals = [
    { run: `r${requests.length + 1}` },
    { run: `w${workers.length + 1}`, until: `delete ${NEWCOMER}` },
  ];
  return withSchedule({ ...stop, requests: [...stop.requests, latecomer] }, steps, rivals).scenario;
}

/** Each by a name for its kind and place. A crash is left out: the state that it would leave is judged anyway. */
function* troublesIn(trial: Trial, { faultKinds, faults }: SweepSpace): Generator<[string, () => Scenario]> {
  const { scenario: stop, history } = trial;
  const allows = (fault: Fault) => faultKinds.includes(fault) && faultsOf(stop).length < faults;
  for (const point of openPoints(trial, stop.schedule?.length ?? 0, false)) {
    const { actor, after, before, reach } = point;
    if (after === 'done') continue;
    const { last, next } = surroundingsOf(history.events, point);
    const here = [...before, ...reach];
    const then = (step: Step) => () => ({ ...stop, schedule: [...here, step] });
    if (allows('drop') && after === 'command')
      yield [`drop ${last.landmark} ${last.command}`, then({ drop: actor })];
    if (allows('refuse') && next.command)
      yield [`refuse ${last.landmark} ${next.command}`, then({ refuse: actor })];
    const between = `${last.command} ${next.command}`;
    yield [`overtake ${between}`, () => withRivals(stop, here)];
    const expiry = { advance: settingsOf(stop).retryAfter };
    if (allows('advance')) yield [`stall ${between}`, () => withRivals(stop, [...here, expiry])];
  }
}

/** It follows from the target's own runs of the tour, so it is the same on every core. The seed only orders it. */
export async function sweepOf(
  space: SweepSpace,
  bench: Bench,
  seed: number,
  signal?: AbortSignal,
): Promise<Scenario[]> {
  const trials: Trial[] = [];
  for (const stop of space.tour) {
    if (signal?.aborted) return [];
    trials.push(await bench.attempt(stop, { describe: true, repeatable: true }));
  }
  // The shortest run that passes a place is the cheapest to repeat, and to shrink.
  trials.sort((a, b) => a.history.events.length - b.history.events.length);
  const swept = new Map<string, { rank: number; scenario: Scenario }>();
  for (const trial of trials) {
    for (const [name, scenario] of troublesIn(trial, space)) {
      // Neighbouring places tend to show the same bugs, so they are mixed.
      if (!swept.has(name))
        swept.set(name, { rank: fingerprint(`${seed} ${swept.size}`), scenario: scenario() });
    }
  }
  return [...swept.values()].sort((a, b) => a.rank - b.rank).map(({ scenario }) => scenario);
}
