// How each event of a history adds to the facts.

import type { JobReference, Snapshot } from '../src/model/observations.ts';
import { type Catalog, lockOf, register } from '../src/run/catalog.ts';
import type { Event } from '../src/run/history.ts';
import { type Action, innerActions } from '../src/scenario/plan.ts';
import { type Activity, type Copy, callbackKey, type Facts } from './facts.ts';

function copyOf(facts: Facts, { job, copy: id, batch }: JobReference): Copy {
  let copy = facts.copies.get(id);
  if (!copy) {
    const flags = {
      started: false,
      succeeded: false,
      failed: false,
      everFailed: false,
      retried: false,
      flushed: false,
    };
    copy = { job, copy: id, batch, pushes: 0, dispatchedAt: facts.now, ...flags };
    facts.copies.set(id, copy);
    facts.copiesByJob.set(job, [...(facts.copiesByJob.get(job) ?? []), copy]);
  }
  return copy;
}

function noteFailure(copy: Copy | undefined): void {
  if (copy) copy.failed = copy.everFailed = true;
}

/** How many attempts a job may have. The sync queue gives one, whatever the job asks for. */
export function triesOf(catalog: Catalog, job: string, sync = false): number {
  const link = catalog.jobs.get(job)?.link;
  if (link?.kind !== 'job' || sync) return 1;
  return (link.retryUntil === undefined && link.tries) || Infinity;
}

/** The job that an actor is failing. On the sync queue, the one that it took last may have run inside that. */
function failingCopy(activity: Activity | undefined): Copy | undefined {
  return activity?.taken.findLast(({ failed }) => failed) ?? activity?.copy;
}

function learnActions(
  facts: Facts,
  activity: Activity,
  actions: Action[],
  owner?: Partial<JobReference>,
): void {
  register(facts.catalog, actions, owner);
  const open = (action: Action) =>
    action.do === 'transaction' ? activity.transactions.add(action.id) : innerActions(action).forEach(open);
  actions.forEach(open);
}

/** A job that has other limits than its tries is known to have failed only when it is deleted unfinished. */
function mayFailUnannounced(facts: Facts, { job }: Copy): boolean {
  const link = facts.catalog.jobs.get(job)?.link;
  if (link?.kind !== 'job' || link.deleteWhenMissingModels) return false;
  return (link.retryUntil ?? link.maxExceptions ?? link.model ?? link.timeout) !== undefined;
}

function learnMark(facts: Facts, activity: Activity, { mark, script }: Event & { type: 'mark' }): void {
  switch (mark.mark) {
    case 'take':
      activity.copy = copyOf(facts, mark);
      activity.taken.push(activity.copy);
      activity.attempts = mark.attempts;
      if (mark.attempts > triesOf(facts.catalog, mark.job, facts.settings.sync)) noteFailure(activity.copy);
      return;
    case 'start':
      if (activity.copy) activity.copy.started = true;
      return learnActions(facts, activity, script?.actions ?? [], activity.copy);
    case 'skipped':
    case 'end': {
      const copy = activity.taken.findLast(({ job }) => job === mark.job);
      const outcome = mark.mark === 'end' ? mark.outcome : 'ok';
      const lastTry = activity.attempts >= triesOf(facts.catalog, mark.job, facts.settings.sync);
      if (outcome === 'fail' || (outcome === 'throw' && lastTry)) noteFailure(copy);
      if (outcome === 'ok' && copy) copy.succeeded = activity.completed = true;
      return;
    }
    case 'call': {
      const keys = facts.calls.get(mark.name) ?? [];
      if (mark.key === undefined || !keys.includes(mark.key)) facts.calls.set(mark.name, [...keys, mark.key]);
      return;
    }
    case 'operate':
      activity.task = facts.catalog.commands.get(mark.action)?.batch === undefined ? 'clear' : 'retry';
      return;
    case 'locking': {
      const holder = facts.lockHolders.get(lockOf(facts.catalog, mark.job)?.key ?? '');
      activity.locking = { job: mark.job, holders: holder === undefined ? [] : [holder] };
      activity.dispatchTimes.set(mark.job, facts.now);
      return;
    }
    case 'dropped': {
      // A database lock that the actor took earlier in its own transaction does not show yet.
      const key = lockOf(facts.catalog, mark.job)?.key ?? '';
      const own = facts.settings.databaseLocks
        ? askersOf(facts, activity, key).filter((job) => job !== mark.job)
        : [];
      facts.dropped.push({ job: mark.job, holders: [...(activity.locking?.holders ?? []), ...own] });
      return;
    }
    case 'returned':
      facts.returned.add(mark.action);
      if (facts.catalog.commands.has(mark.action)) activity.task = 'request';
      activity.transactions.delete(mark.action);
      for (const { id } of facts.catalog.dispatches.get(mark.action)?.heads ?? []) {
        if (!activity.dispatchTimes.has(id)) activity.dispatchTimes.set(id, facts.now);
      }
      return;
    case 'callback': {
      const culprit = failingCopy(activity);
      if (mark.batch !== undefined) {
        const key = callbackKey(mark.batch, mark.kind);
        facts.callbacks.set(key, (facts.callbacks.get(key) ?? 0) + 1);
      } else if (mark.kind === 'catch' && culprit) {
        facts.caught.set(mark.of, [...(facts.caught.get(mark.of) ?? []), culprit]);
      }
      if (facts.catalog.chains.get(mark.of)?.cap) facts.ended.add(mark.of);
      // Only a failure fires these.
      if (mark.kind === 'catch' || mark.kind === 'failed') noteFailure(culprit);
      return learnActions(facts, activity, script?.actions ?? [], { batch: mark.batch });
    }
    case 'ran':
    case 'sleep':
      return;
  }
}

/** The jobs that an actor has dispatched with this lock, oldest first. */
function askersOf(facts: Facts, { dispatchTimes }: Activity, key: string): string[] {
  return [...dispatchTimes.keys()].filter((job) => lockOf(facts.catalog, job)?.key === key);
}

function learnLock(facts: Facts, key: string, job: string): void {
  facts.lockHolders.set(key, job);
  for (const { locking } of facts.activities.values()) {
    if (locking && locking.job !== job && lockOf(facts.catalog, locking.job)?.key === key)
      locking.holders.push(job);
  }
}

function learnState(
  facts: Facts,
  activity: Activity | undefined,
  { snapshot, effects }: Event & { type: 'state' },
) {
  for (const job of snapshot.jobs) copyOf(facts, job);
  for (const { kind, copy: id = '', lockKey = '' } of effects) {
    const copy = facts.copies.get(id);
    if (kind === 'push' && copy && activity?.task === 'retry') {
      copy.failed = false;
      copy.retried = true;
    } else if (kind === 'push' && copy) {
      copy.pushes++;
      copy.dispatchedAt = activity?.dispatchTimes.get(copy.job) ?? facts.now;
    } else if (kind === 'fail') noteFailure(copy);
    else if (kind === 'delete' && copy && activity?.task === 'clear') copy.flushed = true;
    else if (kind === 'delete' && copy && activity) {
      activity.copy ??= copy;
      if (!activity.completed && mayFailUnannounced(facts, copy)) noteFailure(copy);
    } else if (kind === 'lock' && activity) {
      const holder = askersOf(facts, activity, lockKey).findLast(
        (job) => !facts.dropped.some((each) => each.job === job),
      );
      learnLock(facts, lockKey, holder ?? activity.locking?.job ?? '');
    }
  }
  const failedBefore = facts.snapshot.failed;
  for (const job of activity?.task === 'flush' ? failedBefore : []) copyOf(facts, job).flushed = true;
  // The batch's count of failures rises only for a job that Laravel is failing.
  const failures = ({ batches }: Snapshot) => batches.reduce((sum, { failed }) => sum + failed, 0);
  if (failures(snapshot) > failures(facts.snapshot)) noteFailure(failingCopy(activity));
}

export function learn(facts: Facts, event: Event): void {
  const activity = 'actor' in event ? facts.activities.get(event.actor) : undefined;
  if (activity?.task === 'request' && (event.type === 'crash' || (event.type === 'done' && event.threw)))
    facts.requestFailed = true;
  if (event.type === 'task') {
    const begun: Activity = {
      task: event.task.kind,
      taken: [],
      attempts: 0,
      dispatchTimes: new Map(),
      transactions: new Set(),
    };
    facts.activities.set(event.actor, begun);
    if (event.task.kind === 'request') learnActions(facts, begun, event.task.actions);
  } else if (event.type === 'mark' && activity) learnMark(facts, activity, event);
  else if (event.type === 'state') learnState(facts, activity, event);
  else if (event.type === 'done' || event.type === 'crash') facts.activities.delete(event.actor);
  else if (event.type === 'advance') facts.now = event.now;
  else if (event.type === 'settled') facts.probe = event.probe;

  if ('snapshot' in event) {
    facts.snapshot = event.snapshot;
    for (const key of facts.lockHolders.keys())
      if (!event.snapshot.locks.includes(key)) facts.lockHolders.delete(key);
  }
}
