// The two kinds of queue. In a table, the first row that is due is next, and a reservation is its row.
// In Redis, due jobs move to the back of a list, and a reservation is a member of a sorted set.

import { extended } from '../../scenario/extended.ts';
import type { Delivery, InnerOperation, OperatorOperation, QueueOperation, Reply } from '../operations.ts';
import {
  heldByAnother,
  insert,
  lockRow,
  mustWait,
  setTransaction,
  type QueuedJob,
  replace,
  type Row,
  type Session,
  visible,
} from './tables.ts';
import { endTransaction } from './transactions.ts';

export interface QueueContext {
  keepsPlace: boolean;
  /** Picks one of `count` results that are all correct. */
  choose(count: number): number;
  newId(purpose: string): string;
}

type Operation = QueueOperation | InnerOperation;

/** Equal payloads are one member. A retry re-encodes a payload, which may or may not change its bytes. */
function findMember(session: Session, job: Omit<QueuedJob, 'id' | 'dueAt'>, context: QueueContext) {
  return visible(session, 'jobs').find(
    ({ data }) =>
      data.place === job.place &&
      data.envelope.copy === job.envelope.copy &&
      data.attempts === job.attempts &&
      (data.envelope.retried === job.envelope.retried || context.choose(2) === 1),
  );
}

function findReservation(
  session: Session,
  delivery: Delivery,
  context: QueueContext,
): Row<QueuedJob> | undefined {
  if (context.keepsPlace) return visible(session, 'jobs').find(({ data }) => data.id === delivery.receipt);
  return findMember(session, { place: 'reserved', ...delivery }, context);
}

function add(session: Session, job: Omit<QueuedJob, 'id'>, context: QueueContext): void {
  const same = context.keepsPlace || job.place === 'ready' ? undefined : findMember(session, job, context);
  if (same) replace(session, 'jobs', same);
  insert(session, 'jobs', extended(job, { id: context.keepsPlace ? context.newId(job.envelope.copy) : '' }));
}

function reserve(session: Session, queue: string, now: number, until: number, context: QueueContext) {
  const due = visible(session, 'jobs').filter(
    (row) =>
      row.data.queue === queue &&
      (context.keepsPlace ? row.data.dueAt <= now : row.data.place === 'ready') &&
      !heldByAnother(session, row),
  );
  // Jobs that fell due together came out of a sorted set in the order of their bytes.
  const dueAt = due[0]?.data.dueAt;
  let tied = 1;
  while (!context.keepsPlace && dueAt && due[tied]?.data.dueAt === dueAt) tied++;
  const row = due[context.choose(tied)];
  if (!row) return undefined;

  const job: QueuedJob = { ...row.data, attempts: row.data.attempts + 1, place: 'reserved', dueAt: until };
  replace(session, 'jobs', row, context.keepsPlace ? job : undefined);
  if (!context.keepsPlace) add(session, job, context);
  return { envelope: job.envelope, queue, attempts: job.attempts, receipt: job.id } satisfies Delivery;
}

/** Returns nothing while it has to wait for another connection's row lock. */
export function applyToQueue(
  session: Session,
  operation: Operation,
  context: QueueContext,
): Reply | undefined {
  if (operation.op === 'push') {
    const { envelopes, queue, availableAt } = operation;
    const place = availableAt === undefined ? 'ready' : 'delayed';
    for (const envelope of envelopes) {
      add(session, { envelope, queue, attempts: 0, place, dueAt: availableAt ?? operation.now }, context);
    }
    return {};
  }
  if (operation.op === 'reserve') {
    return { value: reserve(session, operation.queue, operation.now, operation.until, context) };
  }
  if (operation.op === 'migrate') {
    const { queue, from, now } = operation;
    const due = visible(session, 'jobs').filter(
      (row) =>
        row.data.queue === queue &&
        row.data.place === from &&
        row.data.dueAt <= now &&
        !heldByAnother(session, row),
    );
    for (const row of due.sort((a, b) => a.data.dueAt - b.data.dueAt)) {
      replace(session, 'jobs', row);
      insert(session, 'jobs', { ...row.data, place: 'ready' });
    }
    return {};
  }

  const row = findReservation(session, operation.delivery, context);
  if (mustWait(session, row)) return undefined;
  if (row && operation.op === 'lockJob') lockRow(session, 'jobs', row);
  else if (row && operation.op === 'touchJob')
    replace(session, 'jobs', row, { ...row.data, dueAt: operation.until });
  else if (row) replace(session, 'jobs', row);
  if (operation.op === 'release') {
    // The job is put back even if its reservation is gone.
    const { envelope, queue, attempts } = operation.delivery;
    add(session, { envelope, queue, attempts, place: 'delayed', dueAt: operation.availableAt }, context);
  }
  return {};
}

/** While a DELETE waits for one row, it holds those that it happened to reach before it. */
export function clearQueue(
  session: Session,
  { queue, rows }: OperatorOperation & { op: 'clear' },
  context: QueueContext,
): Reply | undefined {
  const doomed = visible(session, 'jobs').filter(
    ({ data }) => data.queue === queue && (rows?.includes(data.id) ?? true),
  );
  if (!mustWait(session, ...doomed)) {
    for (const row of doomed) replace(session, 'jobs', row);
    if (rows) endTransaction(session, true);
    return {};
  }
  if (rows) return undefined;
  setTransaction(session, { savepoints: [], aborted: false });
  for (const row of doomed)
    if (!heldByAnother(session, row) && context.choose(2) === 1) lockRow(session, 'jobs', row);
  return { value: doomed.map(({ data }) => data.id) };
}
