// Laravel's Worker: one poll, and what becomes of the job that it brings.

import type { Delivery } from '../operations.ts';
import { execute, transaction } from './connection.ts';
import { call, take } from './handler.ts';
import { failJob, type Job, readClockOnce, releaseJob } from './job.ts';
import { attempt, decide, exit, now, type Process, type Steps } from './process.ts';

export function* poll(process: Process, queues: string[]): Steps {
  for (const queue of process.settings.sync ? [] : queues) {
    const delivery = yield* reserve(process, queue);
    if (delivery) return yield* work(process, { delivery });
  }
}

/** What a poll has reserved, which is known even if its transaction then fails. */
type Picked = Partial<Job>;

function* reserve(process: Process, queue: string): Steps<Delivery | undefined> {
  const { queueOn, reserveErrorFailsJob } = process.behaviour;
  const began = yield* readClockOnce(process);
  const picked: Picked = {};
  const failure = yield* attempt(transaction(process, queueOn, () => pick(process, queue, began, picked)));
  const { delivery } = picked;
  if (!failure) return delivery;
  if (delivery && (yield* decide(reserveErrorFailsJob))) yield* attempt(failJob(process, { delivery }));
  throw failure;
}

function* pick(process: Process, queue: string, began: number | undefined, picked: Picked): Steps {
  const { queueOn, expiredKeepsPlace } = process.behaviour;
  const { retryAfter } = process.settings;
  for (const from of expiredKeepsPlace ? [] : (['delayed', 'reserved'] as const)) {
    yield* execute(process, queueOn, { op: 'migrate', queue, from, now: began ?? (yield* now()) });
  }
  const time = began ?? (yield* now());
  const delivery = yield* execute(process, queueOn, {
    op: 'reserve',
    queue,
    now: time,
    until: time + retryAfter,
  });
  picked.delivery = delivery;
  if (!delivery || queueOn === 'redis') return;
  const until = (began ?? (yield* now())) + retryAfter;
  yield* execute(process, queueOn, { op: 'touchJob', delivery, until });
}

/** A batch step has the worker's defaults. */
function limitsOf({ delivery: { envelope } }: Job) {
  const {
    tries = 1,
    backoff = 0,
    maxExceptions,
    failOnTimeout,
  } = envelope.link.kind === 'job' ? envelope.link : {};
  return { tries: tries || Infinity, backoff, maxExceptions, failOnTimeout, deadline: envelope.retryUntil };
}

function* work(process: Process, job: Job): Steps {
  const { tries, backoff, deadline } = limitsOf(job);
  process.onTimeout = () => timeOut(process, job);
  yield* take(process, job.delivery);

  const isTooLate = deadline === undefined ? job.delivery.attempts > tries : (yield* now()) > deadline;
  if (isTooLate) return yield* failJob(process, job);
  if (!(yield* attempt(call(process, job))) || job.failed) return;
  yield* failIfLastChance(process, job, false);
  if (!job.failed && !job.deleted && !job.released) yield* releaseJob(process, job, backoff);
}

function* timeOut(process: Process, job: Job): Steps {
  yield* failIfLastChance(process, job, true);
  if (limitsOf(job).failOnTimeout) yield* failJob(process, job, true);
  yield* exit();
}

/** A deadline overrides the number of tries. */
function* failIfLastChance(process: Process, job: Job, timedOut: boolean): Steps {
  const { tries, deadline, maxExceptions } = limitsOf(job);
  const { envelope, attempts } = job.delivery;
  if (deadline === undefined ? attempts >= tries : (yield* now()) >= deadline)
    yield* failJob(process, job, timedOut);
  if (maxExceptions === undefined) return;
  // The counter starts again each time that it reaches the limit.
  const exceptions = (yield { ask: 'count', key: `exceptions of ${envelope.copy}` }) as number;
  if (exceptions % maxExceptions === 0) yield* failJob(process, job, timedOut);
}
