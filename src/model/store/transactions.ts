// What Postgres does with BEGIN, COMMIT, savepoints and errors.

import type { FailureKind, Reply, TransactionOperation } from '../operations.ts';
import { type Session, setTransaction, settle, visible } from './tables.ts';

export function endTransaction(session: Session, keep: boolean): void {
  if (!session.store.open[session.name]) return;
  settle(session, 0, keep);
  setTransaction(session, undefined);
}

/** An error undoes the work since the last savepoint, and nothing more runs until a rollback. */
export function raise(session: Session, failure: FailureKind): Reply {
  const open = session.store.open[session.name];
  if (open) {
    settle(session, open.savepoints.length, false);
    setTransaction(session, { ...open, aborted: true });
  }
  return { failure };
}

export function applyToTransaction(session: Session, operation: TransactionOperation): Reply {
  const open = session.store.open[session.name];
  switch (operation.op) {
    case 'begin':
      setTransaction(session, open ?? { savepoints: [], aborted: false });
      return {};
    case 'commit': {
      // Committing an aborted transaction rolls it back, and reports no error.
      const doomed = !open?.aborted && visible(session, 'transactions').some((row) => row.data.doomed);
      endTransaction(session, !open?.aborted && !doomed);
      return doomed ? { failure: 'concurrency' } : {};
    }
    case 'rollback':
      endTransaction(session, false);
      return {};
    case 'deadlock':
      return raise(session, 'concurrency');
    case 'savepoint':
      if (!open) return raise(session, 'other');
      setTransaction(session, { ...open, savepoints: [...open.savepoints, operation.level] });
      return {};
    case 'rollbackTo': {
      // Laravel never releases a savepoint, so names repeat, and the newest counts.
      const depth = (open?.savepoints.lastIndexOf(operation.level) ?? -1) + 1;
      if (!open || depth === 0) return raise(session, 'other');
      settle(session, depth, false);
      setTransaction(session, { savepoints: open.savepoints.slice(0, depth), aborted: false });
      return {};
    }
  }
}
