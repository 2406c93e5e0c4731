// What a history has established so far, in the terms that the guarantees use. It is built from the
// history alone: nothing here asks the model.

import { EPOCH } from '../src/gate/command.ts';
import { EMPTY_SNAPSHOT, type JobReference, type Snapshot } from '../src/model/observations.ts';
import { type Catalog, emptyCatalog, lockOf, register } from '../src/run/catalog.ts';
import { type Event, OPERATOR } from '../src/run/history.ts';
import type { Settings } from '../src/scenario/types.ts';

/** One payload that reached the queue. */
export interface Copy extends JobReference {
  /** How often it was stored, releases and retries aside. */
  pushes: number;
  dispatchedAt: number;
  started: boolean;
  succeeded: boolean;
  /** Cleared by an operator's retry, unlike `everFailed`. */
  failed: boolean;
  everFailed: boolean;
  retried: boolean;
  flushed: boolean;
}

interface Activity {
  task: string;
  copy?: Copy;
  attempts: number;
  /** The lock that it is asking for, and the jobs that have held it since. */
  locking?: { job: string; holders: string[] };
  /** When it asked for each job's lock, or returned from each job's dispatch. */
  dispatchTimes: Map<string, number>;
  /** The transaction statements that it has been given, until they are over. */
  transactions: Set<string>;
}

export interface Facts {
  settings: Settings;
  catalog: Catalog;
  now: number;
  snapshot: Snapshot;
  copies: Map<string, Copy>;
  copiesByJob: Map<string, Copy[]>;
  /** The statements that have returned. */
  returned: Set<string>;
  /** The dispatches that were dropped as duplicates, and who held the lock. */
  dropped: { job: string; holders: string[] }[];
  lockHolders: Map<string, string>;
  /** How often each callback has fired, by `callbackKey`. */
  callbacks: Map<string, number>;
  /** For each chain whose catch has fired: the copies whose failure fired it. */
  caught: Map<string, Copy[]>;
  activities: Map<string, Activity>;
  /** What the target's own probe answered at the end. */
  probe?: unknown;
}

export function noFacts(settings: Settings): Facts {
  return {
    settings,
    catalog: emptyCatalog(),
    now: EPOCH,
    snapshot: EMPTY_SNAPSHOT,
    copies: new Map(),
    copiesByJob: new Map(),
    returned: new Set(),
    dropped: [],
    lockHolders: new Map(),
    callbacks: new Map(),
    caught: new Map(),
    activities: new Map(),
  };
}

export function callbackKey(batch: string, kind: string): string {
  return `${kind} ${batch}`;
}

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

function triesOf(facts: Facts, job: string): number {
  const link = facts.catalog.jobs.get(job)?.link;
  return link?.kind === 'job' ? link.tries || Infinity : 1;
}

function learnActions(facts: Facts, activity: Activity, actions: Parameters<typeof register>[1]): void {
  register(facts.catalog, actions, activity.copy?.batch);
  for (const action of actions) if (action.do === 'transaction') activity.transactions.add(action.id);
}

function learnMark(facts: Facts, activity: Activity, { mark, script }: Event & { type: 'mark' }): void {
  switch (mark.mark) {
    case 'take':
      activity.copy = copyOf(facts, mark);
      activity.attempts = mark.attempts;
      if (mark.attempts > triesOf(facts, mark.job)) noteFailure(activity.copy);
      return;
    case 'start':
      if (activity.copy) activity.copy.started = true;
      return learnActions(facts, activity, script?.actions ?? []);
    case 'end': {
      const lastTry = activity.attempts >= triesOf(facts, mark.job);
      if (mark.outcome === 'fail' || (mark.outcome === 'throw' && lastTry)) noteFailure(activity.copy);
      if (mark.outcome === 'ok' && activity.copy) activity.copy.succeeded = true;
      return;
    }
    case 'locking': {
      const holder = facts.lockHolders.get(lockOf(facts.catalog, mark.job)?.key ?? '');
      activity.locking = { job: mark.job, holders: holder === undefined ? [] : [holder] };
      activity.dispatchTimes.set(mark.job, facts.now);
      return;
    }
    case 'dropped':
      facts.dropped.push({ job: mark.job, holders: [...(activity.locking?.holders ?? [])] });
      return;
    case 'returned':
      facts.returned.add(mark.action);
      activity.transactions.delete(mark.action);
      for (const { id } of facts.catalog.dispatches.get(mark.action)?.heads ?? []) {
        if (!activity.dispatchTimes.has(id)) activity.dispatchTimes.set(id, facts.now);
      }
      return;
    case 'callback':
      if (mark.batch !== undefined) {
        const key = callbackKey(mark.batch, mark.kind);
        facts.callbacks.set(key, (facts.callbacks.get(key) ?? 0) + 1);
      } else if (activity.copy)
        facts.caught.set(mark.of, [...(facts.caught.get(mark.of) ?? []), activity.copy]);
      // Only a failure fires a catch callback.
      if (mark.kind === 'catch') noteFailure(activity.copy);
      return;
    case 'ran':
      return;
  }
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
  { actor, snapshot, effects }: Event & { type: 'state' },
) {
  for (const job of snapshot.jobs) copyOf(facts, job);
  for (const { kind, copy: id = '', lockKey = '' } of effects) {
    const copy = facts.copies.get(id);
    if (kind === 'push' && copy && actor === OPERATOR) {
      copy.failed = false;
      copy.retried = true;
    } else if (kind === 'push' && copy) {
      copy.pushes++;
      copy.dispatchedAt = activity?.dispatchTimes.get(copy.job) ?? facts.now;
    } else if (kind === 'fail') noteFailure(copy);
    else if (kind === 'delete' && activity) activity.copy ??= copy;
    else if (kind === 'lock' && activity?.locking) learnLock(facts, lockKey, activity.locking.job);
  }
  const failedBefore = facts.snapshot.failed;
  for (const job of activity?.task === 'flush' ? failedBefore : []) copyOf(facts, job).flushed = true;
  // The batch's count of failures rises only for a job that Laravel is failing.
  const failures = ({ batches }: Snapshot) => batches.reduce((sum, { failed }) => sum + failed, 0);
  if (failures(snapshot) > failures(facts.snapshot)) noteFailure(activity?.copy);
}

export function learn(facts: Facts, event: Event): void {
  const activity = 'actor' in event ? facts.activities.get(event.actor) : undefined;
  if (event.type === 'task') {
    const begun: Activity = {
      task: event.task.kind,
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
