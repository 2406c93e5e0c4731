// Effects are differences between two snapshots, so they need no knowledge of a driver's commands.

import type { JobReference, Mark, Snapshot, StoredJob } from '../model/observations.ts';
import { type Catalog, callbackName, lockOf, nameOf } from './catalog.ts';
import type { Effect, EffectKind } from './history.ts';

/** What an actor is doing in its present task. */
export interface Focus {
  /** The job that it took, or failed without taking. */
  job?: JobReference;
  /** The jobs whose unique lock it has asked for, newest first. */
  locking: string[];
  /** For how many seconds its job has slept. */
  slept?: number;
  /** It is running an operator's command. */
  operating?: boolean;
}

export function markEffects(catalog: Catalog, mark: Mark, snapshot: Snapshot): Effect[] {
  if (mark.mark === 'ran') return [{ kind: 'run', subject: nameOf(catalog, mark.job) }];
  if (mark.mark === 'call') return [{ kind: 'call', subject: mark.name }];
  if (mark.mark === 'callback') return [{ kind: 'callback', subject: callbackName(catalog, mark) }];
  // Where a reservation does not show in the stored state, taking the job stands in for it.
  if (mark.mark === 'take' && snapshot.jobs.some((job) => job.copy === mark.copy && !job.place)) {
    return [{ kind: 'reserve', subject: nameOf(catalog, mark.job), copy: mark.copy }];
  }
  return [];
}

/** The items of `after` that `before` lacks, counting repeats. */
function added<T>(before: T[], after: T[], keyOf: (item: T) => string = String): T[] {
  if (before === after) return [];
  const counts = new Map<string, number>();
  for (const item of before) counts.set(keyOf(item), (counts.get(keyOf(item)) ?? 0) + 1);
  return after.filter((item) => {
    const left = counts.get(keyOf(item)) ?? 0;
    counts.set(keyOf(item), left - 1);
    return left <= 0;
  });
}

const byCopy = (job: JobReference) => job.copy;
const byAttempt = (job: StoredJob) => `${job.copy} ${job.place?.attempts}`;
const byWait = (job: StoredJob) => `${job.copy} ${job.place?.reserved}`;

/** Updates `focus` when the actor deletes a job that it never took. */
export function stateEffects(catalog: Catalog, before: Snapshot, after: Snapshot, focus: Focus): Effect[] {
  const effects: Effect[] = [];
  const onJob = (kind: EffectKind, { job, copy }: JobReference) =>
    effects.push({ kind, subject: nameOf(catalog, job), copy });
  const onLock = (kind: EffectKind, lockKey: string) => {
    const job = [...focus.locking, focus.job?.job ?? ''].find((id) => lockOf(catalog, id)?.key === lockKey);
    effects.push({ kind, subject: job === undefined ? lockKey : nameOf(catalog, job), lockKey });
  };

  if (added(before.transactions, after.transactions).length > 0)
    effects.push({ kind: 'commit', subject: '' });
  for (const subject of added(before.rows, after.rows)) effects.push({ kind: 'write', subject });
  for (const key of added(before.locks, after.locks)) onLock('lock', key);
  for (const key of added(after.locks, before.locks)) onLock('unlock', key);

  const isOwn = (job: JobReference) => job.copy === focus.job?.copy;
  for (const job of added(before.jobs, after.jobs, byCopy)) if (!isOwn(job)) onJob('push', job);
  if (focus.job) {
    const back = added(before.jobs, after.jobs, byWait).find((job) => isOwn(job) && !job.place?.reserved);
    if (back) onJob('release', back);
  } else {
    for (const job of added(before.jobs, after.jobs, byAttempt))
      if (job.place?.reserved) onJob('reserve', job);
  }
  for (const job of added(after.jobs, before.jobs, byCopy)) {
    onJob('delete', job);
    if (!focus.operating) focus.job ??= job;
  }

  const counted = after.batches.some((batch) => {
    const old = before.batches.find(({ id }) => id === batch.id);
    return old && (batch.pending < old.pending || batch.failed > old.failed);
  });
  if (counted && focus.job) onJob('count', focus.job);
  for (const job of added(before.failed, after.failed, byCopy)) onJob('fail', job);
  return effects;
}
