// The vocabulary between the two halves of the model. The protocol yields requests; the model's
// store, or a real driver, answers the operations among them.

import type { Link } from '../scenario/plan.ts';
import type { Connection } from '../scenario/types.ts';
import type { BatchCounts, Mark } from './observations.ts';

/** `queue`, `locks` and `ledger` are SQL connections that hold nothing else. */
export type SqlConnection = Connection | 'queue' | 'locks' | 'ledger';
/** `redis` stands for any store that has no transactions. */
export type Via = SqlConnection | 'redis';

export interface LockReference {
  key: string;
  owner?: string;
}

/** A job as it travels: Laravel's serialized command. */
export interface Envelope {
  /** Comes first, so that a store that orders ties by payload keeps them oldest first. */
  copy: string;
  link: Link;
  rest: Link[];
  queue?: string;
  chainQueue?: string;
  /** The chain whose catch callback this job carries. */
  chain?: string;
  batch?: string;
  /** The batch of the links that its chain was dispatched with. */
  chainBatch?: string;
  lockOwner?: string;
  /** The unique lock that Laravel's Context named when the payload was made. It may be another job's. */
  context?: LockReference;
  /** The time after which it is not tried again. */
  retryUntil?: number;
  /** `->afterCommit()` or `->beforeCommit()`. */
  afterCommit?: boolean;
  /** How often an operator has re-encoded the payload to retry it. */
  retried?: number;
}

/** A job that has no payload yet. */
export type Command = Omit<Envelope, 'copy'>;

export interface Delivery {
  envelope: Envelope;
  queue: string;
  attempts: number;
  /** Whatever the store needs to find this reservation again. */
  receipt: unknown;
}

export interface BatchOptions {
  of: string;
  allowFailures: boolean;
  hasProgress?: boolean;
  queue?: string;
  /** For a batch step: its chain, and the step after it. */
  chain?: string;
  next?: Command;
}

export interface Batch extends BatchCounts {
  id: string;
  options: BatchOptions;
  /** The copies that have succeeded, where each is counted once. */
  counted?: string[];
  /** The copies that have failed, and have not succeeded since. A driver keeps no such list. */
  failedCopies?: string[];
}

export interface FailedJob {
  envelope: Envelope;
  queue: string;
}

export type QueueOperation =
  | { op: 'push'; envelopes: Envelope[]; queue: string; availableAt?: number; now: number }
  | { op: 'reserve'; queue: string; now: number; until: number }
  | { op: 'delete'; delivery: Delivery }
  | { op: 'release'; delivery: Delivery; availableAt: number };

/** What only queue:clear and queue:retry-batch need. Drivers have no such operations. */
export type OperatorOperation =
  /** A DELETE that has to wait returns the rows that it saw at its start. It goes on when given them as `rows`. */
  { op: 'clear'; queue: string; rows?: string[] } | { op: 'listBatches'; of: string[] };

/** Steps that Laravel takes on their own, and that a driver takes within the operation beside them. */
export type InnerOperation =
  | { op: 'migrate'; queue: string; from: 'delayed' | 'reserved'; now: number }
  | { op: 'lockJob'; delivery: Delivery }
  | { op: 'touchJob'; delivery: Delivery; until: number };

export type LockOperation =
  /** `only` limits it to inserting a new lock, or to taking over a stored one. */
  | {
      op: 'acquire';
      key: string;
      owner: string;
      seconds: number;
      now: number;
      only?: 'new' | 'stored';
      conflictRaises?: boolean;
    }
  | { op: 'unlock'; key: string; owner?: string };

export type LedgerOperation =
  | { op: 'createBatch'; id: string; options: BatchOptions }
  | { op: 'findBatch' | 'finishBatch' | 'cancelBatch' | 'deleteBatch'; id: string }
  | { op: 'growBatch'; id: string; count: number }
  | { op: 'countJob'; id: string; copy: string; succeeded: boolean; once: boolean };

export type TransactionOperation =
  { op: 'begin' | 'commit' | 'rollback' | 'deadlock' } | { op: 'savepoint' | 'rollbackTo'; level: number };

export type ApplicationOperation =
  | { op: 'write' | 'read' | 'claim' | 'erase'; row: string }
  /** A doomed transaction fails at COMMIT. */
  | { op: 'witness'; id: string; doomed: boolean }
  | { op: 'logFailed'; job: FailedJob }
  | { op: 'findFailed' | 'forgetFailed'; copy: string }
  | { op: 'listFailed' | 'flushFailed' };

export type Operation =
  | QueueOperation
  | InnerOperation
  | OperatorOperation
  | LockOperation
  | LedgerOperation
  | TransactionOperation
  | ApplicationOperation;

export interface Results {
  reserve: Delivery | undefined;
  acquire: boolean;
  findBatch: Batch | undefined;
  /** Nothing for a batch that is gone, or a job that is not counted again. */
  countJob: Pick<BatchCounts, 'pending' | 'failed'> | undefined;
  read: boolean;
  claim: boolean;
  clear: string[] | undefined;
  listBatches: string[];
  findFailed: FailedJob | undefined;
  /** Newest first. */
  listFailed: string[];
}

export type ResultOf<O extends Operation> = O['op'] extends keyof Results ? Results[O['op']] : unknown;

export type Request =
  | { ask: 'store'; via: Via; operation: Operation }
  | { ask: 'mark'; mark: Mark }
  | { ask: 'now' }
  /** A string that has not been given out before. */
  | { ask: 'id'; for: string }
  /** Adds one to a counter that all workers share, and returns it. */
  | { ask: 'count'; key: string }
  /** Either answer is correct. */
  | { ask: 'choice' }
  /** Ends a task; the answer is the next. `fresh` says that nothing in memory outlives it. */
  | { ask: 'task'; threw: boolean; fresh: boolean; exits?: boolean };

/** The kinds of exception that Laravel tells apart. `rollback` is a transaction body's own throw; `missing` is a missing model. */
export type FailureKind = 'lost' | 'concurrency' | 'rollback' | 'missing' | 'other';

export type Reply = { value?: unknown; failure?: FailureKind };

/** An exception in the modelled program, as opposed to a bug in the model. */
export class Failure extends Error {}

// Made once: stack traces are costly, and nobody reads these.
export const FAILURES: Record<FailureKind, Failure> = {
  lost: new Failure('lost'),
  concurrency: new Failure('concurrency'),
  rollback: new Failure('rollback'),
  missing: new Failure('missing'),
  other: new Failure('other'),
};
