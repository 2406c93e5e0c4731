// Laravel's Worker and CallQueuedHandler: one poll, and the job that it brings.

import type { Script } from '../observations.ts';
import { type Delivery, FAILURES } from '../operations.ts';
import { perform } from './actions.ts';
import { countInBatch, dispatchBatch } from './batch.ts';
import { execute, transaction } from './connection.ts';
import { dispatch, headOf } from './dispatch.ts';
import { clockFor, deleteJob, failJob, type Job, releaseJob } from './job.ts';
import { attempt, decide, type Process, report, type Steps } from './process.ts';
import { lockOf, unlock } from './unique.ts';

export function* poll(process: Process): Steps {
  for (const queue of process.settings.queues) {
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
    const now = yield* clock();
    delivery = yield* execute(process, queueOn, { op: 'reserve', queue, now, until: now + retryAfter });
    if (!delivery || queueOn === 'redis') return;
    yield* execute(process, queueOn, { op: 'touchJob', delivery, until: (yield* clock()) + retryAfter });
  }

  const failure = yield* attempt(transaction(process, queueOn, pick));
  if (!failure) return delivery;
  if (delivery && (yield* decide(reserveErrorFailsJob))) yield* attempt(failJob(process, { delivery }));
  throw failure;
}

function* work(process: Process, job: Job): Steps {
  const { envelope, attempts } = job.delivery;
  const { link, copy, batch } = envelope;
  const { tries, backoff } = link.kind === 'job' ? link : { tries: 1, backoff: 0 };
  yield* report({ mark: 'take', job: link.id, copy, batch, attempts });

  if (tries > 0 && attempts > tries) return yield* failJob(process, job);
  if (!(yield* attempt(call(process, job))) || job.failed) return;
  if (tries > 0 && attempts >= tries) yield* failJob(process, job);
  else if (!job.deleted && !job.released) yield* releaseJob(process, job, backoff);
}

/** The next link is queued and the batch is told before the job is deleted. */
function* call(process: Process, job: Job): Steps {
  const { envelope, attempts } = job.delivery;
  const untilProcessing = lockOf(envelope)?.untilProcessing;
  const mayHoldLock =
    !process.behaviour.jobCarriesLockOwner || attempts <= 1 || envelope.lockOwner !== undefined;

  if (untilProcessing && mayHoldLock) {
    const failure = yield* attempt(unlock(process, envelope));
    if (failure) {
      // The middleware pipeline's `finally` tries once more.
      yield* unlock(process, envelope);
      throw failure;
    }
  }
  yield* handle(process, job);
  if (job.released) return;
  if (!untilProcessing) yield* unlock(process, envelope);
  if (job.failed) return;

  const next = envelope.link.kind === 'job' && headOf(envelope.rest, envelope);
  if (next) yield* dispatch(process, next);
  yield* countInBatch(process, envelope, true);
  yield* deleteJob(process, job);
}

function* handle(process: Process, job: Job): Steps {
  const { envelope } = job.delivery;
  const { link, queue, chain } = envelope;
  const script = (yield* report({ mark: 'start', job: link.id })) as Script;
  const failure = yield* attempt(
    link.kind === 'job'
      ? perform(process, script.actions, envelope)
      : dispatchBatch(process, link, { queue, chain, next: headOf(envelope.rest, envelope) }),
  );
  if (!failure) yield* report({ mark: 'ran', job: link.id });

  const outcome = failure ? 'throw' : script.outcome;
  yield* report({ mark: 'end', job: link.id, outcome });
  if (outcome === 'throw') throw FAILURES.other;
  if (outcome === 'release') yield* releaseJob(process, job, 0);
  if (outcome === 'fail') yield* failJob(process, job);
}
