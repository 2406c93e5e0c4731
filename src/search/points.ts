// The places at which a finished run could have been interrupted, each with a schedule that stops there.

import { type Effect, effectText, type History } from '../run/history.ts';
import type { Step } from '../scenario/types.ts';

export interface Point {
  actor: string;
  /** The last event before it. */
  at: number;
  /** What the actor has just done. After `done` it is idle. */
  after: 'command' | 'mark' | 'done';
  effects: Effect[];
  /** How many commands it has sent since the last effect. With none, any target can stop here. */
  beyond: number;
  /** It is in a poll that brings nothing. */
  idling: boolean;
  hasFailedJobs: boolean;
  /** The steps up to the start of the actor's stretch of work. */
  before: Step[];
  /** And from there to this point. */
  reach: Step[];
}

/** The points after the first `fixed` steps of the schedule. */
export function pointsOf(history: History, schedule: Step[], fixed: number): Point[] {
  const { events, stepEnds } = history;
  const start = fixed === 0 ? 0 : stepEnds[fixed - 1];
  if (start === undefined) return [];
  const points: Point[] = [];
  let before = schedule.slice(0, fixed);
  let stretch: Point[] = [];
  let hasFailedJobs = false;

  const endStretch = (steps: Step[]) => {
    const isBusy = stretch.some(({ effects }) => effects.length > 0);
    for (const point of stretch) point.idling = !isBusy && point.actor.startsWith('w');
    before = [...before, ...steps];
    stretch = [];
  };
  const addPoint = (actor: string, at: number, after: Point['after'], effects: Effect[]) => {
    const point = {
      actor,
      at,
      after,
      effects,
      hasFailedJobs,
      idling: false,
      before,
      ...reachOf(actor, stretch, effects),
    };
    stretch.push(point);
    points.push(point);
    return point;
  };

  for (const [at, event] of events.entries()) {
    if (event.type === 'settled') break;
    if ('snapshot' in event) hasFailedJobs = event.snapshot.failed.length > 0;
    if (at < start) continue;
    if (event.type === 'advance') endStretch([{ advance: event.seconds }]);
    else if (event.type === 'done') {
      const whole = [{ run: event.actor }];
      Object.assign(addPoint(event.actor, at, 'done', []), { beyond: 0, reach: whole });
      endStretch(whole);
    } else if (event.type === 'command' && event.result === 'blocked') endStretch([{ run: event.actor }]);
    else if (event.type === 'mark' && event.effects.length > 0)
      addPoint(event.actor, at, 'mark', event.effects);
    else if (event.type === 'command' && event.result !== 'resumed') {
      let next = at + 1;
      for (let later = events[next]; later?.type === 'command' && later.result === 'resumed'; )
        later = events[++next];
      const state = events[next];
      if (state?.type === 'state') addPoint(event.actor, next, 'command', state.effects);
      else addPoint(event.actor, at, 'command', []);
    }
  }
  return points;
}

function reachOf(actor: string, stretch: Point[], effects: Effect[]): Pick<Point, 'beyond' | 'reach'> {
  const effect = effects.at(-1);
  if (effect) {
    const until = effectText(effect);
    const earlier = stretch.filter((point) => point.effects.some((other) => effectText(other) === until));
    return { beyond: 0, reach: [...earlier, effect].map(() => ({ run: actor, until })) };
  }
  const anchor = stretch.findLastIndex((point) => point.effects.length > 0);
  const beyond = stretch.length - anchor;
  return { beyond, reach: [...(stretch[anchor]?.reach ?? []), { run: actor, steps: beyond }] };
}
