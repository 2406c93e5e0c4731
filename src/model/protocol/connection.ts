// Laravel's database Connection: resending a statement, and DB::transaction().

import {
  FAILURES,
  type Failure,
  type Operation,
  type ResultOf,
  type SqlConnection,
  type Via,
} from '../operations.ts';
import { noteBegin, noteCommit, noteRollback } from './deferred.ts';
import { attempt, type ConnectionState, exit, type Process, type Steps } from './process.ts';

function stateOf(process: Process, via: SqlConnection): ConnectionState {
  return (process.connections[via] ??= { level: 0, link: 'up', reconnects: 0 });
}

function* send(process: Process, via: SqlConnection, operation: Operation): Steps<unknown> {
  const state = stateOf(process, via);
  if (state.link !== 'up') throw FAILURES.lost;
  try {
    return yield { ask: 'store', via, operation };
  } catch (error) {
    if (error === FAILURES.lost) state.link = 'broken';
    throw error;
  }
}

/** Deeper than this, nothing has changed since the last level, so it never ends. */
const MOST_NESTED_RECONNECTS = 2;

/** A rollback callback that needs this very connection reconnects again, until PHP runs out of memory. */
function* reconnect(process: Process, via: SqlConnection): Steps {
  const state = stateOf(process, via);
  if (state.reconnects >= MOST_NESTED_RECONNECTS) yield* exit();
  state.reconnects++;
  try {
    if (process.behaviour.reconnectDiscardsCallbacks) yield* noteRollback(process, via, 0);
  } finally {
    state.reconnects--;
  }
  Object.assign(state, { level: 0, link: 'up' });
}

/** Outside a transaction, SQL whose connection broke is sent once more. A Redis command throws. */
export function* execute<const O extends Operation>(
  process: Process,
  via: Via,
  operation: O,
): Steps<ResultOf<O>> {
  if (via === 'redis') return (yield { ask: 'store', via, operation }) as ResultOf<O>;
  const state = stateOf(process, via);
  if (state.link === 'forgotten') yield* reconnect(process, via);
  try {
    return (yield* send(process, via, operation)) as ResultOf<O>;
  } catch (error) {
    if (state.level > 0 || error !== FAILURES.lost) throw error;
    if (state.reconnects > 0 && process.behaviour.resendDoesNotNest) throw error;
    yield* reconnect(process, via);
    return (yield* send(process, via, operation)) as ResultOf<O>;
  }
}

function* begin(process: Process, via: SqlConnection): Steps {
  const state = stateOf(process, via);
  if (state.level > 0) yield* send(process, via, { op: 'savepoint', level: state.level + 1 });
  // PDO takes a broken connection for one that is in a transaction already, and refuses another.
  else if (state.link === 'broken') throw FAILURES.other;
  else yield* execute(process, via, { op: 'begin' });
  noteBegin(process, via, ++state.level);
}

/** Undoes `level` and all inside it. */
function undo(process: Process, via: SqlConnection, level: number): Steps<unknown> {
  return send(process, via, level === 1 ? { op: 'rollback' } : { op: 'rollbackTo', level });
}

function abandon(state: ConnectionState, forget: boolean): void {
  state.level = 0;
  if (forget) state.link = 'forgotten';
}

/** The innermost transaction, or with `all`, every one. */
export function* rollBack(process: Process, via: SqlConnection, all = false): Steps {
  const state = stateOf(process, via);
  if (state.level === 0) return;
  const level = all ? 1 : state.level;
  const failure = yield* attempt(undo(process, via, level));
  if (!failure) state.level = level - 1;
  else if (failure === FAILURES.lost) abandon(state, process.behaviour.reconnectsAfterLostRollback);
  else throw failure;
  yield* noteRollback(process, via, state.level);
  if (failure) throw failure;
}

function* afterBodyThrew(process: Process, via: SqlConnection, failure: Failure): Steps {
  const state = stateOf(process, via);
  if (failure !== FAILURES.concurrency || state.level <= 1) return yield* rollBack(process, via);
  // Without the switch, Laravel assumes that a deadlock has undone the whole transaction, as on MySQL.
  if (process.behaviour.nestedDeadlockRollsBack) yield* attempt(undo(process, via, state.level));
  yield* noteRollback(process, via, --state.level);
  throw failure;
}

/** Returns the failure of the COMMIT itself. What its callbacks throw is thrown on. */
function* commit(process: Process, via: SqlConnection): Steps<Failure | undefined> {
  const state = stateOf(process, via);
  const level = state.level;
  const failure = level === 1 ? yield* attempt(send(process, via, { op: 'commit' })) : undefined;
  state.level = Math.max(0, level - 1);
  if (!failure) yield* noteCommit(process, via, level);
  else if (process.behaviour.failedCommitDiscardsCallbacks) yield* noteRollback(process, via, state.level);
  if (failure === FAILURES.lost) abandon(state, process.behaviour.reconnectsAfterLostCommit);
  return failure;
}

/** DB::transaction(), with one attempt for each body. A store without transactions just runs the first. */
export function* transaction<T>(
  process: Process,
  via: Via,
  ...bodies: (() => Steps<T>)[]
): Steps<T | undefined> {
  for (const body of bodies) {
    if (via === 'redis') return yield* body();
    yield* begin(process, via);
    const result: { value?: T } = {};
    let failure = yield* attempt(keep(body(), result));
    if (failure) yield* afterBodyThrew(process, via, failure);
    else failure = yield* commit(process, via);
    if (!failure) return result.value;
    if (failure !== FAILURES.concurrency || body === bodies.at(-1)) throw failure;
  }
  return undefined;
}

function* keep<T>(steps: Steps<T>, result: { value?: T }): Steps {
  result.value = yield* steps;
}

export function isInTransaction(process: Process, via: Via): boolean {
  return via !== 'redis' && stateOf(process, via).level > 0;
}
