// Laravel's CallQueuedHandler: the middleware, the handler, and all that follows a success.

import { type PlannedMiddleware, timeoutOf } from '../../scenario/plan.ts';
import { type Delivery, type Envelope, FAILURES } from '../operations.ts';
import { perform, runCallback, type Self } from './actions.ts';
import { countInBatch, dispatchBatch, findBatch } from './batch.ts';
import { dispatch, headOf } from './dispatch.ts';
import { deleteJob, failJob, type Job, releaseJob, restoreModel } from './job.ts';
import { attempt, type Process, report, type Steps } from './process.ts';
import { acquire, freeLock, lockOf, unlock } from './unique.ts';

export function* take(
  process: Process,
  { envelope: { link, copy, batch, context }, attempts }: Delivery,
): Steps {
  process.context = context;
  yield* report({
    mark: 'take',
    job: link.id,
    copy,
    batch,
    attempts,
    timeout: timeoutOf(link, process.settings),
  });
}

/** The sync queue: any exception fails the job, and goes on up to whoever dispatched it. */
export function* runAtOnce(process: Process, envelope: Envelope): Steps {
  const job = { delivery: { envelope, queue: 'sync', attempts: 1, receipt: undefined } };
  yield* take(process, job.delivery);
  const failure = yield* attempt(call(process, job));
  if (!failure) return;
  yield* failJob(process, job);
  throw failure;
}

/** The next link is queued and the batch is told before the job is deleted. */
export function* call(process: Process, job: Job): Steps {
  const { envelope } = job.delivery;
  const failure = yield* attempt(restoreModel(process, envelope.link));
  if (failure === FAILURES.missing) return yield* endWithoutModel(process, job);
  if (failure) throw failure;

  const self = { batch: envelope.batch, rest: [...envelope.rest] };
  yield* throughPipeline(process, job, self);
  if (job.released) return;
  if (!lockOf(envelope)?.untilProcessing) yield* unlock(process, envelope);
  if (job.failed) return;

  const next = envelope.link.kind === 'job' && headOf(self.rest, envelope);
  if (next) {
    yield* restoreModel(process, next.link);
    yield* dispatch(process, next);
  }
  yield* countInBatch(process, envelope, true);
  yield* deleteJob(process, job);
}

function* endWithoutModel(process: Process, job: Job): Steps {
  const { envelope } = job.delivery;
  const { missingModelUnlocks, discardedMemberCounts } = process.behaviour;
  if (missingModelUnlocks && process.context) yield* freeLock(process, process.context);
  if (envelope.link.kind !== 'job' || !envelope.link.deleteWhenMissingModels)
    return yield* failJob(process, job);
  if (discardedMemberCounts) yield* countInBatch(process, envelope, true);
  yield* deleteJob(process, job);
}

/** How far a job has come through its middleware. */
interface Passage {
  /** A lock that is to be freed once processing begins. */
  holdsLock?: boolean;
  reached?: boolean;
}

function* throughPipeline(process: Process, job: Job, self: Self): Steps {
  const { envelope, attempts } = job.delivery;
  const { link } = envelope;
  const { unlocksOnFirstAttemptOnly, unlocksAfterMiddleware, skippedJobUnlocks } = process.behaviour;
  const passage: Passage = {
    holdsLock:
      lockOf(envelope)?.untilProcessing &&
      (!unlocksOnFirstAttemptOnly || attempts <= 1 || envelope.lockOwner !== undefined),
    reached: false,
  };

  if (!unlocksAfterMiddleware) yield* unlockForProcessing(process, job, passage);
  try {
    const middleware = (link.kind === 'job' && link.middleware) || [];
    yield* throughMiddleware(process, job, middleware, () => reachHandler(process, job, self, passage));
    if (!passage.reached && !job.released) yield* report({ mark: 'skipped', job: link.id });
  } finally {
    if (skippedJobUnlocks && !job.released) yield* unlockForProcessing(process, job, passage);
  }
}

function* unlockForProcessing(process: Process, job: Job, passage: Passage): Steps {
  if (passage.holdsLock) yield* unlock(process, job.delivery.envelope);
  passage.holdsLock = false;
}

function* reachHandler(process: Process, job: Job, self: Self, passage: Passage): Steps {
  passage.reached = true;
  yield* unlockForProcessing(process, job, passage);
  yield* handle(process, job, self);
}

function* throughMiddleware(
  process: Process,
  job: Job,
  [first, ...others]: PlannedMiddleware[],
  handler: () => Steps,
): Steps {
  if (!first) return yield* handler();
  const next = () => throughMiddleware(process, job, others, handler);
  if (
    first.kind === 'skipIfBatchCancelled' &&
    !(yield* findBatch(process, job.delivery.envelope.batch, 'cancelled'))?.cancelled
  )
    yield* next();
  if (first.kind !== 'withoutOverlapping') return;

  const owner = yield* acquire(process, first);
  if (owner === undefined) {
    if (first.releaseAfter !== undefined) yield* releaseJob(process, job, first.releaseAfter);
    return;
  }
  try {
    yield* next();
  } finally {
    yield* freeLock(process, { key: first.key, owner });
  }
}

function* handle(process: Process, job: Job, self: Self): Steps {
  const { envelope } = job.delivery;
  const { link, queue, chain } = envelope;
  const script = yield* report({ mark: 'start', job: link.id });
  const failure = yield* attempt(
    link.kind === 'job'
      ? perform(process, script?.actions ?? [], self)
      : dispatchBatch(process, link, { queue, chain, next: headOf(envelope.rest, envelope) }),
  );
  if (!failure) yield* report({ mark: 'ran', job: link.id });

  const outcome = failure ? 'throw' : (script?.outcome ?? 'ok');
  yield* report({ mark: 'end', job: link.id, outcome });
  if (outcome === 'throw') throw failure ?? FAILURES.other;
  if (outcome === 'release') yield* releaseJob(process, job, 0);
  if (outcome === 'fail') yield* failJob(process, job);
  if (outcome === 'ok' && link.kind === 'job' && link.ends) yield* runCallback(process, 'then', link.ends);
}
