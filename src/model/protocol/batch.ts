// Bus::batch(): storing a batch, adding to it, counting its jobs and firing its callbacks.

import type { Members, PlannedBatch } from '../../scenario/plan.ts';
import type { CallbackKind } from '../observations.ts';
import { type Batch, type BatchOptions, type Envelope, FAILURES } from '../operations.ts';
import { execute, transaction } from './connection.ts';
import { bulk, headOf, queueCommand } from './dispatch.ts';
import { attempt, type BatchHandle, newId, type Process, type Steps } from './process.ts';

/** The parts of a batch that change, and that Laravel ever acts on after looking it up. */
type Detail = 'cancelled' | 'failedCopies';

export interface LookUp<D extends Detail = Detail> {
  op: 'findBatch';
  id: string;
  detail?: D;
}

/** All of a batch that the protocol may act on. The exhaustive search relies on it to forget the rest. */
export function seenBy<D extends Detail>({ detail }: LookUp<D>, batch: Batch | undefined) {
  if (!batch) return undefined;
  const { id, options } = batch;
  return { id, options, ...(detail && { [detail]: batch[detail] }) } as BatchHandle & Partial<Pick<Batch, D>>;
}

export function* findBatch<D extends Detail = never>(process: Process, id: string | undefined, detail?: D) {
  if (id === undefined) return undefined;
  const lookUp: LookUp<D> = { op: 'findBatch', id, detail };
  return seenBy(lookUp, yield* execute(process, process.behaviour.ledgerOn, lookUp));
}

export function* addToBatch(process: Process, batch: BatchHandle, members: Members): Steps {
  yield* transaction(process, process.behaviour.ledgerOn, () => growAndPush(process, batch, members));
  yield* findBatch(process, batch.id);
}

function* growAndPush(process: Process, { id, options }: BatchHandle, members: Members): Steps {
  const heads = members.flatMap(
    (links) => headOf(links, { chainBatch: id, chainQueue: options.queue }) ?? [],
  );
  yield* execute(process, process.behaviour.ledgerOn, { op: 'growBatch', id, count: members.flat().length });
  yield* bulk(process, heads, options.queue);
}

export function* dispatchBatch(
  process: Process,
  { id: of, allowFailures, members, callbacks }: PlannedBatch,
  asStep?: Pick<BatchOptions, 'queue' | 'chain' | 'next'>,
): Steps {
  const { ledgerOn } = process.behaviour;
  const id = yield* newId(`batch ${of}`);
  yield* execute(process, ledgerOn, {
    op: 'createBatch',
    id,
    options: { of, allowFailures, hasProgress: callbacks?.progress && true, ...asStep },
  });
  const batch = yield* findBatch(process, id);
  if (!batch) throw FAILURES.other;
  const failure = yield* attempt(addToBatch(process, batch, members));
  if (!failure) return;
  yield* execute(process, ledgerOn, { op: 'deleteBatch', id });
  throw failure;
}

/** The user's callback, then the one that a batch step adds for its chain. Their errors are swallowed. */
function* fire(process: Process, kind: CallbackKind, { id, options }: BatchHandle): Steps {
  const { of, chain, allowFailures } = options;
  const next = kind === 'finally' ? options.next : undefined;
  const lookUp: LookUp<'cancelled'> = { op: 'findBatch', id, detail: next && 'cancelled' };
  const record = yield* execute(process, process.behaviour.ledgerOn, lookUp);
  const batch = seenBy(lookUp, record);
  if (!record || !batch) return;
  const { total, pending, failed, cancelled, finished, failedCopies } = record;
  const sees = { total, pending, failed, cancelled, finished, failedIds: failedCopies?.length };
  yield* attempt(process.runCallback(kind, of, batch, sees));
  if (kind === 'catch' && chain && !allowFailures) yield* attempt(process.runCallback(kind, chain));
  if (next && !batch.cancelled) yield* attempt(queueCommand(process, next));
}

export function* cancelBatch(process: Process, id: string): Steps {
  yield* execute(process, process.behaviour.ledgerOn, { op: 'cancelBatch', id });
  if (process.behaviour.eventsRereadBatch) yield* findBatch(process, id);
}

/** Nothing here asks whether this job was counted before. */
export function* countInBatch(
  process: Process,
  { batch: batchId, copy }: Envelope,
  succeeded: boolean,
): Steps {
  const batch = yield* findBatch(process, batchId);
  if (!batch) return;
  const { id, options } = batch;
  const { ledgerOn, eventsRereadBatch, countsEachJobOnce: once } = process.behaviour;

  const counts = yield* transaction(process, ledgerOn, () =>
    execute(process, ledgerOn, { op: 'countJob', id, copy, succeeded, once }),
  );
  if (!counts && once) return;
  if (!counts) throw FAILURES.other;

  if (options.hasProgress && (succeeded || options.allowFailures)) yield* fire(process, 'progress', batch);
  if (succeeded && counts.pending === 0) {
    yield* execute(process, ledgerOn, { op: 'finishBatch', id });
    if (eventsRereadBatch) yield* findBatch(process, id);
    yield* fire(process, 'then', batch);
  }
  if (!succeeded && counts.failed === 1) {
    if (!options.allowFailures) yield* cancelBatch(process, id);
    yield* fire(process, 'catch', batch);
  }
  if (counts.pending === counts.failed) yield* fire(process, 'finally', batch);
}
