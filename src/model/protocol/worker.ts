// Laravel's Worker: one poll, and what becomes of the job that it brings.

import type { Delivery } from '../operations.ts';
import { execute, transaction } from './connection.ts';
import { call, take } from './handler.ts';
import { clockFor, failJob, type Job, releaseJob } from './job.ts';
import { attempt, decide, exit, now, type Process, type Steps } from './process.ts';

export function* poll(process: Process, queues: string[]): Steps {
  for (const queue of process.settings.sync ? [] : queues) {
    const delivery = yield* reserve(process, queue);
    if (delivery) return yield* work(process, { delivery });
  }
}

function* reserve(process: Process, queue: string): Steps<Delivery | undefined> {
  const { queueOn, expiredKeepsPlace, reserveErrorFailsJob } = process.behaviour;
  const { retryAfter } = process.settings;
  const clock = yield* clockFor(process);

  let delivery: Delivery | undefined;
  function* pick(): Steps {
    for (const from of expiredKeepsPlace ? [] : (['delayed', 'reserved'] as const)) {
      yield* execute(process, queueOn, { op: 'migrate', queue, from, now: yield* clock() });
    }
    const time = yield* clock();
    delivery = yield* execute(process, queueOn, {
      op: 'reserve',
      queue,
      now: time,
      until: time + retryAfter,
    });
    if (!delivery || queueOn === 'redis') return;
    yield* execute(process, queueOn, { op: 'touchJob', delivery, until: (yield* clock()) + retryAfter });
  }

  const failure = yield* attempt(transaction(process, queueOn, pick));
  if (!failure) return delivery;
  if (delivery && (yield* decide(reserveErrorFailsJob))) yield* attempt(failJob(process, { delivery }));
  throw failure;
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
  const { tries, backoff, deadline, failOnTimeout } = limitsOf(job);
  process.onTimeout = function* () {
    yield* failIfLastChance(process, job, true);
    if (failOnTimeout) yield* failJob(process, job, true);
    yield* exit();
  };
  yield* take(process, job.delivery);

  const isTooLate = deadline === undefined ? job.delivery.attempts > tries : (yield* now()) > deadline;
  if (isTooLate) return yield* failJob(process, job);
  if (!(yield* attempt(call(process, job))) || job.failed) return;
  yield* failIfLastChance(process, job, false);
  if (!job.failed && !job.deleted && !job.released) yield* releaseJob(process, job, backoff);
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
