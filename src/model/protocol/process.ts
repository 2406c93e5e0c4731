// What one PHP process holds in memory, and the smallest things that it can ask of the world.

import type { Settings } from '../../scenario/types.ts';
import type { Behaviour, Undecided } from '../behaviour.ts';
import type { CallbackKind, Mark, Script, SeenBatch } from '../observations.ts';
import {
  type Batch,
  type Envelope,
  Failure,
  type LockReference,
  type Request,
  type SqlConnection,
} from '../operations.ts';

/**
 * Generators are declared at the top of a file, and a closure is an arrow that calls one. V8 gives each
 * `function*` closure a prototype and a shape of its own, which slows every `yield*` that meets it.
 */
export type Steps<T = void> = Generator<Request, T, unknown>;

export interface Setup {
  settings: Settings;
  behaviour: Behaviour;
}

/** A stored batch, as the application holds it. */
export type BatchHandle = Pick<Batch, 'id' | 'options'>;

export interface ConnectionState {
  /** How deep Laravel believes it is in transactions. The server may disagree. */
  level: number;
  /** `forgotten` is a broken connection that Laravel has thrown away. */
  link: 'up' | 'broken' | 'forgotten';
  /** How many reconnects are under way, one inside the other. */
  reconnects: number;
}

export interface TransactionRecord {
  connection: SqlConnection;
  level: number;
  parent?: TransactionRecord;
  onCommit: (() => Steps)[];
  onRollback: (() => Steps)[];
}

/** Where the framework calls back into the application, which calls the framework in turn. */
interface Reentry {
  runCallback(kind: CallbackKind, of: string, batch?: BatchHandle, sees?: SeenBatch): Steps;
  /** A job on the sync queue. */
  runAtOnce(envelope: Envelope): Steps;
}

export interface Process extends Setup, Reentry {
  connections: Partial<Record<SqlConnection, ConnectionState>>;
  /** The three fields of Laravel's DatabaseTransactionsManager, which all connections share. */
  pending: TransactionRecord[];
  committed: TransactionRecord[];
  current: Partial<Record<SqlConnection, TransactionRecord>>;
  /** What Laravel's Context says of a unique lock. Every payload takes a copy. */
  context?: LockReference;
  /** Runs when the job that the worker has taken times out. */
  onTimeout?: () => Steps;
}

export function* report(mark: Mark): Steps<Script | undefined> {
  return (yield { ask: 'mark', mark }) as Script | undefined;
}

/** The process dies where it stands: nothing after this runs, and no `finally` does. */
export function* exit(): Steps {
  yield { ask: 'task', threw: false, fresh: false, exits: true };
}

export function* now(): Steps<number> {
  return (yield { ask: 'now' }) as number;
}

export function* newId(purpose: string): Steps<string> {
  return (yield { ask: 'id', for: purpose }) as string;
}

export function* decide(setting: Undecided): Steps<boolean> {
  return setting === 'either' ? ((yield { ask: 'choice' }) as boolean) : setting;
}

/** PHP's `try { ... } catch (Throwable) {}`. Returns what was caught. */
export function* attempt(steps: Steps<unknown>): Steps<Failure | undefined> {
  try {
    yield* steps;
    return undefined;
  } catch (error) {
    if (error instanceof Failure) return error;
    throw error;
  }
}
