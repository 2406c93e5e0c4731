// The application's code: the statements of a request, a handler or a callback.

import { extended } from '../../scenario/extended.ts';
import type { Action, Link } from '../../scenario/plan.ts';
import type { CallbackKind, SeenBatch } from '../observations.ts';
import { FAILURES } from '../operations.ts';
import { addToBatch, cancelBatch, dispatchBatch, findBatch } from './batch.ts';
import { execute, transaction } from './connection.ts';
import { afterCommit } from './deferred.ts';
import { dispatch, headOf, queueCommand } from './dispatch.ts';
import { clearQueue, retryBatches } from './operator.ts';
import { attempt, type BatchHandle, type Process, report, type Steps } from './process.ts';

/** What `$this` is to some statements. */
export interface Self {
  /** A handler looks its batch up each time; a callback is handed it. */
  batch?: string | BatchHandle;
  /** The links after a running job, which it may change. */
  rest?: Link[];
}

export function* perform(process: Process, actions: Action[], self: Self = {}): Steps {
  for (const action of actions) {
    yield* performOne(process, action, self);
    if ('id' in action) yield* report({ mark: 'returned', action: action.id });
  }
}

export function* runCallback(
  process: Process,
  kind: CallbackKind,
  of: string,
  batch?: BatchHandle,
  sees?: SeenBatch,
): Steps {
  const script = yield* report({ mark: 'callback', kind, of, batch: batch?.id, sees });
  yield* perform(process, script?.actions ?? [], { batch });
}

function* ownBatch(process: Process, self: Self): Steps<BatchHandle> {
  const batch = typeof self.batch === 'object' ? self.batch : yield* findBatch(process, self.batch);
  if (!batch) throw FAILURES.other;
  return batch;
}

function* performOne(process: Process, action: Action, self: Self): Steps<unknown> {
  switch (action.do) {
    case 'dispatch': {
      const head = headOf(action.links, {});
      return (
        head && (yield* dispatch(process, extended(head, { afterCommit: action.afterCommit }), action.delay))
      );
    }
    case 'push':
      return yield* queueCommand(process, { link: action.job, rest: [] });
    case 'chain': {
      const head = headOf(action.links, { chain: action.id, chainQueue: action.queue });
      return head && (yield* queueCommand(process, head));
    }
    case 'batch':
      return yield* dispatchBatch(process, action.batch);
    case 'add':
      return yield* addToBatch(process, yield* ownBatch(process, self), action.members);
    case 'cancel':
      return yield* cancelBatch(process, (yield* ownBatch(process, self)).id);
    case 'prepend':
      return self.rest?.unshift(...action.links);
    case 'append':
      return self.rest?.push(...action.links);
    case 'transaction':
      return yield* performTransaction(process, action, self);
    case 'onCommit':
      return yield* afterCommit(process, () => perform(process, action.body, self));
    case 'listener':
      return yield* perform(process, action.body, self);
    case 'write': {
      const { row, observer } = action;
      yield* execute(process, 'default', { op: 'write', row });
      return observer && (yield* afterCommit(process, () => perform(process, observer, self)));
    }
    case 'read':
      if (!(yield* execute(process, 'default', { op: 'read', row: action.row }))) throw FAILURES.other;
      return undefined;
    case 'delete':
      return yield* execute(process, 'default', { op: 'erase', row: action.row });
    case 'unless':
      return (
        (yield* execute(process, 'default', { op: 'read', row: action.row })) ||
        (yield* perform(process, action.body, self))
      );
    case 'claim':
      return (
        (yield* execute(process, 'default', { op: 'claim', row: action.row })) &&
        (yield* perform(process, action.body, self))
      );
    case 'call':
      return yield* report({ mark: 'call', name: action.name, key: action.key });
    case 'throw':
      throw FAILURES.other;
    case 'sleep': {
      const { slept = action.seconds } = (yield* report({ mark: 'sleep', seconds: action.seconds })) ?? {};
      return slept < action.seconds && process.onTimeout && (yield* process.onTimeout());
    }
    case 'retryBatch':
      return yield* retryBatches(
        process,
        (yield* report({ mark: 'operate', action: action.id }))?.batches ?? [],
      );
    case 'clear':
      yield* report({ mark: 'operate', action: action.id });
      return yield* clearQueue(process, action.queue);
  }
}

type Transaction = Action & { do: 'transaction' };

function* performAttempt(
  process: Process,
  via: Transaction['connection'],
  { id, outcome, body }: Transaction['attempts'][number],
  self: Self,
): Steps {
  yield* execute(process, via, { op: 'witness', id, doomed: outcome === 'failCommit' });
  yield* perform(process, body, self);
  if (outcome === 'rollback') throw FAILURES.rollback;
  if (outcome === 'deadlock') yield* execute(process, via, { op: 'deadlock' });
}

function* performTransaction(process: Process, action: Transaction, self: Self): Steps {
  const via = action.connection;
  const bodies = action.attempts.map((each) => () => performAttempt(process, via, each, self));
  const failure = yield* attempt(transaction(process, via, ...bodies));
  if (!failure) return;
  // The statement catches what outcomes throw, and nothing else.
  if (failure !== FAILURES.rollback && failure !== FAILURES.concurrency) throw failure;
  yield* perform(process, action.catch ?? [], self);
}
