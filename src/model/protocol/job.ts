// Laravel's Job: the three ways in which a reservation ends.

import type { Delivery } from '../operations.ts';
import { countInBatch } from './batch.ts';
import { execute, transaction } from './connection.ts';
import { decide, now, type Process, report, type Steps } from './process.ts';
import { lockOf, unlock } from './unique.ts';

/** Each flag is set before its command is sent, so a command that fails is not tried again. */
export interface Job {
  delivery: Delivery;
  deleted?: boolean;
  released?: boolean;
  failed?: boolean;
}

function withRowLock(process: Process, delivery: Delivery, change: () => Steps<unknown>): Steps {
  const { queueOn } = process.behaviour;
  return transaction(process, queueOn, function* () {
    if (queueOn !== 'redis') yield* execute(process, queueOn, { op: 'lockJob', delivery });
    yield* change();
  });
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
  const clock = yield* clockFor(process);
  job.released = true;
  yield* withRowLock(process, delivery, function* () {
    const availableAt = (yield* clock()) + delay;
    yield* execute(process, process.behaviour.queueOn, { op: 'release', delivery, availableAt });
  });
}

/** The clock, as one operation of several commands sees it. */
export function* clockFor(process: Process): Steps<() => Steps<number>> {
  if (!(yield* decide(process.behaviour.readsClockOnce))) return now;
  let time: number | undefined;
  return function* () {
    return (time ??= yield* now());
  };
}

/** The job is deleted first and put on record last. */
export function* failJob(process: Process, job: Job): Steps {
  const { envelope, queue } = job.delivery;
  job.failed = true;
  if (job.deleted) return;
  try {
    yield* deleteJob(process, job);
    if (!lockOf(envelope)?.untilProcessing) yield* unlock(process, envelope);
    yield* countInBatch(process, envelope, false);
    if (envelope.chain) yield* report({ mark: 'callback', kind: 'catch', of: envelope.chain });
  } finally {
    yield* execute(process, 'default', { op: 'logFailed', job: { envelope, queue } });
  }
}
