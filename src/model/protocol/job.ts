// Laravel's Job: the three ways in which a reservation ends.

import type { Link } from '../../scenario/plan.ts';
import { type Delivery, FAILURES } from '../operations.ts';
import { countInBatch } from './batch.ts';
import { execute, rollBack, transaction } from './connection.ts';
import { attempt, decide, now, type Process, type Steps } from './process.ts';
import { lockOf, unlock } from './unique.ts';

/** Each flag is set before its command is sent, so a command that fails is not tried again. */
export interface Job {
  delivery: Delivery;
  deleted?: boolean;
  released?: boolean;
  failed?: boolean;
}

function* withRowLock(process: Process, delivery: Delivery, change: () => Steps<unknown>): Steps {
  if (process.settings.sync) return;
  yield* transaction(process, process.behaviour.queueOn, () => lockAndChange(process, delivery, change));
}

function* lockAndChange(process: Process, delivery: Delivery, change: () => Steps<unknown>): Steps {
  const { queueOn } = process.behaviour;
  if (queueOn !== 'redis') yield* execute(process, queueOn, { op: 'lockJob', delivery });
  yield* change();
}

export function deleteJob(process: Process, job: Job): Steps {
  const { delivery } = job;
  job.deleted = true;
  return withRowLock(process, delivery, () =>
    execute(process, process.behaviour.queueOn, { op: 'delete', delivery }),
  );
}

export function* releaseJob(process: Process, job: Job, delay: number): Steps {
  const { delivery } = job;
  const began = yield* readClockOnce(process);
  job.released = true;
  yield* withRowLock(process, delivery, () => putBack(process, delivery, began, delay));
}

function* putBack(process: Process, delivery: Delivery, began: number | undefined, delay: number): Steps {
  const availableAt = (began ?? (yield* now())) + delay;
  yield* execute(process, process.behaviour.queueOn, { op: 'release', delivery, availableAt });
}

/**
 * The time, where an operation of several commands reads it only once: before it begins, and so before any
 * row is locked. Nothing, where each command reads it anew.
 */
export function* readClockOnce(process: Process): Steps<number | undefined> {
  return (yield* decide(process.behaviour.readsClockOnce)) ? yield* now() : undefined;
}

/** Unserializing a job loads the model that it carries. */
export function* restoreModel(process: Process, link: Link): Steps {
  if (link.kind !== 'job' || link.model === undefined) return;
  if (!(yield* execute(process, 'default', { op: 'read', row: link.model }))) throw FAILURES.missing;
}

/** The job is deleted first and put on record last. */
export function* failJob(process: Process, job: Job, timedOut = false): Steps {
  const { envelope, queue } = job.delivery;
  const { link } = envelope;
  job.failed = true;
  if (job.deleted) return;
  if (timedOut && process.behaviour.timeoutRollsBack) {
    // The batch repository tries first, for a job that could be in a batch, and swallows its errors.
    const failure = link.kind === 'job' && !link.as && (yield* attempt(rollBack(process, 'default', true)));
    if (!failure || process.behaviour.timeoutRollsBackAgain) yield* rollBack(process, 'default', true);
  }
  try {
    yield* deleteJob(process, job);
    const failure = yield* attempt(restoreModel(process, link));
    if (failure === FAILURES.missing && process.behaviour.missingModelFailureCounts)
      yield* countInBatch(process, envelope, false);
    if (failure) throw failure;
    if (!lockOf(envelope)?.untilProcessing) yield* unlock(process, envelope);
    yield* countInBatch(process, envelope, false);
    if (envelope.chain) yield* process.runCallback('catch', envelope.chain);
    if (link.kind === 'job' && link.hasFailedMethod) yield* process.runCallback('failed', link.id);
  } finally {
    // It is queue:work that records failures, so those of the sync queue go unrecorded.
    if (!process.settings.sync)
      yield* execute(process, 'default', { op: 'logFailed', job: { envelope, queue } });
  }
}
