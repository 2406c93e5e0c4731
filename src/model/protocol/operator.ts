// The artisan commands that an operator runs.

import { FAILURES } from '../operations.ts';
import { findBatch } from './batch.ts';
import { execute } from './connection.ts';
import { deadlineOf, store } from './dispatch.ts';
import { restoreModel } from './job.ts';
import { attempt, type Process, type Steps } from './process.ts';

/** queue:retry pushes the stored payload as it is: no lock is taken, and no commit is waited for. */
export function* retry(process: Process, copies: string[]): Steps {
  for (const copy of copies) {
    const failed = yield* execute(process, 'default', { op: 'findFailed', copy });
    if (!failed) continue;
    const { envelope, queue } = failed;
    const failure = yield* attempt(restoreModel(process, envelope.link));
    if (failure && !(failure === FAILURES.missing && process.behaviour.retryToleratesMissingModel))
      throw failure;
    const retryUntil = failure ? envelope.retryUntil : yield* deadlineOf(envelope);
    const envelopes = [{ ...envelope, retryUntil, retried: (envelope.retried ?? 0) + 1 }];
    yield* store(process, envelopes, queue);
    yield* execute(process, 'default', { op: 'forgetFailed', copy });
  }
}

/** Nothing here takes back a batch's cancellation, or its count of failures. */
export function* retryBatches(process: Process, of: string[]): Steps {
  for (const id of yield* execute(process, process.behaviour.ledgerOn, { op: 'listBatches', of })) {
    yield* retry(process, (yield* findBatch(process, id, 'failedCopies'))?.failedCopies ?? []);
  }
}

export function* clearQueue(process: Process, queue: string): Steps {
  if (process.settings.sync) return;
  const { queueOn } = process.behaviour;
  const rows = yield* execute(process, queueOn, { op: 'clear', queue });
  if (rows) yield* execute(process, queueOn, { op: 'clear', queue, rows });
}
