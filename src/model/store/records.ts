// Locks, batches, failed jobs and the application's rows.
// Each function returns nothing while it has to wait for another connection's row lock.

import { extended } from '../../scenario/extended.ts';
import type { ApplicationOperation, Batch, LedgerOperation, LockOperation, Reply } from '../operations.ts';
import { insert, mustWait, replace, type Session, visible } from './tables.ts';
import { raise } from './transactions.ts';

/** Redis counts a lifetime on its own clock, which is passed as `serverNow`; SQL uses the caller's. */
export function applyToLocks(
  session: Session,
  operation: LockOperation,
  serverNow?: number,
): Reply | undefined {
  const sameKey = ({ data }: { data: { key: string } }) => data.key === operation.key;
  const row = visible(session, 'locks').find(sameKey);
  if (operation.op === 'unlock') {
    if (!row || (operation.owner ?? row.data.owner) !== row.data.owner) return {};
    if (mustWait(session, row)) return undefined;
    replace(session, 'locks', row);
    return {};
  }
  const { key, owner, seconds, only, conflictRaises } = operation;
  const now = serverNow ?? operation.now;
  const lock = { key, owner, expiresAt: seconds > 0 ? now + seconds : undefined };
  const free = row
    ? only !== 'new' && (row.data.owner === owner || (row.data.expiresAt ?? Infinity) <= now)
    : only !== 'stored';
  // An INSERT waits for any uncommitted version of its key; an UPDATE only for a row that it matches.
  if ((free || only !== 'stored') && mustWait(session, ...session.store.locks.filter(sameKey)))
    return undefined;
  if (free && row) replace(session, 'locks', row, lock);
  else if (free) insert(session, 'locks', lock);
  return !free && conflictRaises ? raise(session, 'other') : { value: free };
}

function changed(batch: Batch, operation: LedgerOperation): Batch | undefined {
  switch (operation.op) {
    case 'growBatch':
      return {
        ...batch,
        total: batch.total + operation.count,
        pending: batch.pending + operation.count,
        finished: false,
      };
    case 'countJob': {
      const { copy, once } = operation;
      const { pending, failed, counted = [], failedCopies = [] } = batch;
      // A failed job stays pending.
      if (!operation.succeeded)
        return extended(batch, { failed: failed + 1, failedCopies: [...new Set([...failedCopies, copy])] });
      return extended(batch, {
        pending: pending - 1,
        counted: once ? [...counted, copy] : undefined,
        failedCopies: failedCopies.filter((each) => each !== copy),
      });
    }
    case 'cancelBatch':
      return { ...batch, cancelled: true, finished: true };
    case 'finishBatch':
      return { ...batch, finished: true };
    case 'deleteBatch':
      return undefined;
    default:
      return batch;
  }
}

export function applyToLedger(session: Session, operation: LedgerOperation): Reply | undefined {
  const row = visible(session, 'batches').find(({ data }) => data.id === operation.id);
  if (operation.op === 'findBatch') return { value: row?.data };
  if (operation.op === 'createBatch') {
    if (row) return raise(session, 'other');
    const { id, options } = operation;
    insert(session, 'batches', {
      id,
      options,
      total: 0,
      pending: 0,
      failed: 0,
      cancelled: false,
      finished: false,
      failedCopies: [],
    });
    return {};
  }
  if (!row) return {};
  if (mustWait(session, row)) return undefined;
  if (operation.op === 'countJob' && row.data.counted?.includes(operation.copy)) return {};
  const batch = changed(row.data, operation);
  replace(session, 'batches', row, batch);
  return operation.op === 'countJob' && batch
    ? { value: { pending: batch.pending, failed: batch.failed } }
    : {};
}

export function applyToApplication(session: Session, operation: ApplicationOperation): Reply | undefined {
  const failed = visible(session, 'failed');
  switch (operation.op) {
    case 'write':
      insert(session, 'rows', { name: operation.row });
      return {};
    case 'read':
      return { value: visible(session, 'rows').some(({ data }) => data.name === operation.row) };
    case 'claim': {
      const name = operation.row;
      if (visible(session, 'rows').some(({ data }) => data.name === name)) return { value: false };
      if (mustWait(session, ...session.store.rows.filter(({ data }) => data.claimed && data.name === name)))
        return undefined;
      insert(session, 'rows', { name, claimed: true });
      return { value: true };
    }
    case 'erase': {
      const rows = visible(session, 'rows').filter(({ data }) => data.name === operation.row);
      if (mustWait(session, ...rows)) return undefined;
      for (const row of rows) replace(session, 'rows', row);
      return {};
    }
    case 'witness':
      insert(session, 'transactions', { id: operation.id, doomed: operation.doomed });
      return {};
    case 'logFailed': {
      // The uuid column is unique.
      const same = session.store.failed.find(
        ({ data }) => data.envelope.copy === operation.job.envelope.copy,
      );
      if (same) return mustWait(session, same) ? undefined : raise(session, 'other');
      insert(session, 'failed', operation.job);
      return {};
    }
    case 'listFailed':
      return { value: failed.map(({ data }) => data.envelope.copy).reverse() };
    case 'findFailed':
      return { value: failed.find(({ data }) => data.envelope.copy === operation.copy)?.data };
    case 'forgetFailed':
    case 'flushFailed':
      for (const row of failed) {
        if (!('copy' in operation) || row.data.envelope.copy === operation.copy)
          replace(session, 'failed', row);
      }
      return {};
  }
}
