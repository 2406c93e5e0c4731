// When the clock must jump to, for a queue that has nothing to give yet.

import { EPOCH } from '../gate/command.ts';
import { type Action, innerActions } from '../scenario/plan.ts';
import type { Settings } from '../scenario/types.ts';
import type { Scheduler } from './scheduler.ts';

/** Nothing, once the queues that workers poll are empty. */
export function nextDueTime(scheduler: Scheduler, { queues, retryAfter }: Settings): number | undefined {
  const { jobs } = scheduler.snapshot;
  const times = jobs.every(({ place }) => place)
    ? jobs.flatMap(({ place }) => (place && queues.includes(place.queue) ? place.dueAt : []))
    : possibleDueTimes(scheduler, retryAfter);
  return times.length === 0 ? undefined : times.reduce((a, b) => Math.min(a, b));
}

function delaysIn(actions: Action[]): number[] {
  return actions.flatMap((action) => {
    if (action.do === 'dispatch') return action.delay ?? [];
    return delaysIn([
      ...innerActions(action),
      ...(action.do === 'transaction' ? action.attempts.flatMap(({ body }) => body) : []),
    ]);
  });
}

/** For a target that cannot say when its jobs are due: each wait that could have begun when work was done. */
function possibleDueTimes({ events, catalog, now }: Scheduler, retryAfter: number): number[] {
  const waits = [
    retryAfter,
    ...[...catalog.jobs.values()].flatMap(({ link }) =>
      link.kind === 'job'
        ? [
            link.backoff,
            ...(link.middleware ?? []).flatMap((each) => ('key' in each ? (each.releaseAfter ?? []) : [])),
          ]
        : [],
    ),
  ];
  const busyTimes = new Set<number>();
  let time = EPOCH;
  for (const event of events) {
    if (event.type === 'advance') time = event.now;
    else if (event.type === 'task' && event.task.kind === 'request')
      waits.push(...delaysIn(event.task.actions));
    else if (event.type === 'mark') waits.push(...delaysIn(event.script?.actions ?? []));
    const quietPoll =
      event.type === 'task' || event.type === 'command' || (event.type === 'done' && !event.exits);
    if (event.type !== 'advance' && !quietPoll) busyTimes.add(time);
  }
  return [...busyTimes].flatMap((start) => waits.map((wait) => start + wait)).filter((due) => due > now);
}
