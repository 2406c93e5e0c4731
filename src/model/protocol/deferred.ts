// Laravel's DatabaseTransactionsManager: which callbacks wait for which commit or rollback.

import type { SqlConnection } from '../operations.ts';
import type { Process, Steps, TransactionRecord } from './process.ts';

/** A callback joins the newest open transaction on any connection. With none, it runs at once. */
export function* afterCommit(process: Process, callback: () => Steps): Steps {
  const newest = process.pending.at(-1);
  if (newest) newest.onCommit.push(callback);
  else yield* callback();
}

export function afterRollback(process: Process, callback: () => Steps): void {
  process.pending.at(-1)?.onRollback.push(callback);
}

export function noteBegin(process: Process, connection: SqlConnection, level: number): void {
  const record = { connection, level, parent: process.current[connection], onCommit: [], onRollback: [] };
  process.pending.push(record);
  process.current[connection] = record;
}

function takeFrom(
  process: Process,
  list: 'pending' | 'committed',
  matches: (record: TransactionRecord) => boolean,
): TransactionRecord[] {
  const taken = process[list].filter(matches);
  process[list] = process[list].filter((record) => !matches(record));
  return taken;
}

function* runAll(records: TransactionRecord[], list: 'onCommit' | 'onRollback'): Steps {
  for (const callback of records.flatMap((record) => record[list])) yield* callback();
}

export function* noteCommit(process: Process, connection: SqlConnection, level: number): Steps {
  const own = (record: TransactionRecord) => record.connection === connection;
  process.committed.push(...takeFrom(process, 'pending', (record) => own(record) && record.level >= level));
  process.current[connection] = process.current[connection]?.parent;
  if (level <= 1) yield* runAll(takeFrom(process, 'committed', own), 'onCommit');
}

export function* noteRollback(process: Process, connection: SqlConnection, toLevel: number): Steps {
  if (toLevel === 0) return yield* discardAll(process, connection);
  takeFrom(process, 'pending', (record) => record.connection === connection && record.level > toLevel);
  let record = process.current[connection];
  while (record) {
    yield* discardChildren(process, record);
    yield* runAll([record], 'onRollback');
    record = process.current[connection] = record.parent;
    if (record && record.level <= toLevel) return;
  }
}

function* discardAll(process: Process, connection: SqlConnection): Steps {
  const own = (record: TransactionRecord) => record.connection === connection;
  const reachesSavepoints = process.behaviour.rollbackReachesSavepoints;
  const undone = reachesSavepoints ? process.committed.filter(own) : [];
  for (let record = process.current[connection]; record; record = record.parent) undone.push(record);
  if (reachesSavepoints) undone.sort((a, b) => b.level - a.level);
  // A callback that throws leaves the records in place, as it does in Laravel.
  yield* runAll(undone, 'onRollback');
  process.current[connection] = undefined;
  takeFrom(process, 'pending', own);
  takeFrom(process, 'committed', own);
}

function* discardChildren(process: Process, parent: TransactionRecord): Steps {
  const children = takeFrom(process, 'committed', (record) => record.parent === parent);
  for (const child of children) yield* discardChildren(process, child);
  if (process.behaviour.rollbackReachesSavepoints) yield* runAll(children, 'onRollback');
}
