// The application's code: the statements of a request or a handler.

import type { Action, Attempt } from '../../scenario/plan.ts';
import type { Connection } from '../../scenario/types.ts';
import { type Envelope, FAILURES } from '../operations.ts';
import { addToBatch, dispatchBatch, findBatch } from './batch.ts';
import { execute, transaction } from './connection.ts';
import { dispatch, headOf, queueCommand } from './dispatch.ts';
import { attempt, type Process, report, type Steps } from './process.ts';

/** `running` is the job whose handler this is. */
export function* perform(process: Process, actions: Action[], running?: Envelope): Steps {
  for (const action of actions) {
    yield* performOne(process, action, running);
    if ('id' in action) yield* report({ mark: 'returned', action: action.id });
  }
}

function* performOne(process: Process, action: Action, running?: Envelope): Steps<unknown> {
  switch (action.do) {
    case 'dispatch': {
      const head = headOf(action.links, {});
      return head && (yield* dispatch(process, { ...head, afterCommit: action.afterCommit }, action.delay));
    }
    case 'chain': {
      const head = headOf(action.links, { chain: action.id, chainQueue: action.queue });
      return head && (yield* queueCommand(process, head));
    }
    case 'batch':
      return yield* dispatchBatch(process, action.batch);
    case 'add': {
      const batch = yield* findBatch(process, running?.batch);
      if (!batch) throw FAILURES.other;
      return yield* addToBatch(process, batch, action.members);
    }
    case 'transaction': {
      const bodies = action.attempts.map(
        (each) => () => performAttempt(process, action.connection, each, running),
      );
      const failure = yield* attempt(transaction(process, action.connection, ...bodies));
      // The statement catches what its own outcomes throw, and nothing else.
      if (failure && failure !== FAILURES.rollback && failure !== FAILURES.concurrency) throw failure;
      return undefined;
    }
    case 'write':
      return yield* execute(process, 'default', { op: 'write', row: action.row });
    case 'read':
      if (!(yield* execute(process, 'default', { op: 'read', row: action.row }))) throw FAILURES.other;
      return undefined;
  }
}

function* performAttempt(
  process: Process,
  via: Connection,
  { id, outcome, body }: Attempt,
  running?: Envelope,
): Steps {
  yield* execute(process, via, { op: 'witness', id, doomed: outcome === 'failCommit' });
  yield* perform(process, body, running);
  if (outcome === 'rollback') throw FAILURES.rollback;
  if (outcome === 'deadlock') yield* execute(process, via, { op: 'deadlock' });
}
