// The store's one entry point, and what others can see of it.

import type { JobReference, Snapshot, StoredJob } from '../observations.ts';
import type { Envelope, Operation, Reply } from '../operations.ts';
import { applyToQueue, clearQueue, type QueueContext } from './queue.ts';
import { applyToApplication, applyToLedger, applyToLocks } from './records.ts';
import { committed, type Session, type Store, visible } from './tables.ts';
import { applyToTransaction } from './transactions.ts';

export interface StoreContext extends QueueContext {
  /** Set for a store that keeps time itself. */
  serverNow?: number;
}

const ALLOWED_WHEN_ABORTED = new Set<Operation['op']>(['commit', 'rollback', 'rollbackTo']);

/** Leaves the new store in `session`. Returns nothing while the operation waits for a row lock. */
export function apply(session: Session, operation: Operation, context: StoreContext): Reply | undefined {
  if (session.store.open[session.name]?.aborted && !ALLOWED_WHEN_ABORTED.has(operation.op)) {
    return { failure: 'other' };
  }
  switch (operation.op) {
    case 'begin':
    case 'commit':
    case 'rollback':
    case 'deadlock':
    case 'savepoint':
    case 'rollbackTo':
      return applyToTransaction(session, operation);
    case 'push':
    case 'reserve':
    case 'delete':
    case 'release':
    case 'migrate':
    case 'lockJob':
    case 'touchJob':
      return applyToQueue(session, operation, context);
    case 'clear':
      return clearQueue(session, operation, context);
    case 'listBatches':
      return {
        value: visible(session, 'batches').flatMap(({ data }) =>
          operation.of.includes(data.options.of) ? data.id : [],
        ),
      };
    case 'acquire':
    case 'unlock':
      return applyToLocks(session, operation, context.serverNow);
    case 'createBatch':
    case 'findBatch':
    case 'growBatch':
    case 'countJob':
    case 'finishBatch':
    case 'cancelBatch':
    case 'deleteBatch':
      return applyToLedger(session, operation);
    default:
      return applyToApplication(session, operation);
  }
}

export function referenceTo({ link, copy, batch }: Envelope): JobReference {
  return { job: link.id, copy, batch };
}

export function storedJob({ link, copy, batch }: Envelope, place: StoredJob['place']): StoredJob {
  return { job: link.id, copy, batch, place };
}

export function snapshotOf(store: Store, now: number): Snapshot {
  return {
    jobs: committed(store, 'jobs').map(({ envelope, queue, attempts, place, dueAt }) =>
      storedJob(envelope, { queue, attempts, reserved: place === 'reserved', dueAt }),
    ),
    locks: committed(store, 'locks')
      .filter(({ expiresAt = Infinity }) => expiresAt > now)
      .map(({ key }) => key),
    batches: committed(store, 'batches').map(
      ({ id, options, total, pending, failed, cancelled, finished }) => ({
        id,
        of: options.of,
        total,
        pending,
        failed,
        cancelled,
        finished,
      }),
    ),
    failed: committed(store, 'failed').map(({ envelope }) => referenceTo(envelope)),
    rows: committed(store, 'rows').map(({ name }) => name),
    transactions: committed(store, 'transactions').map(({ id }) => id),
  };
}
