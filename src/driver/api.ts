// What a driver is: storage for a queue, for unique locks and for batches. queuecheck runs Laravel's
// logic on top of it. All times are Unix seconds on a virtual clock, and are passed in.

import type { Redis, RedisOptions } from 'ioredis';
import type { ClientConfig, QueryResult, QueryResultRow } from 'pg';
import type { Guarantee } from '../../properties/guarantee.ts';
import type { Behaviour } from '../model/behaviour.ts';
import type { BatchCounts } from '../model/observations.ts';
import type { Family } from '../scenario/types.ts';

export interface NewJob {
  queue: string;
  /** Must come back byte for byte. The same payload may be pushed more than once. */
  payload: string;
  availableAt: number;
  /** False when it was pushed for now, with no delay at all. */
  delayed: boolean;
}

export interface Reservation<Receipt = unknown> {
  payload: string;
  /** 1 the first time. */
  attempts: number;
  /** Anything that `release` and `delete` need. */
  receipt: Receipt;
}

export interface Reserved<Receipt = unknown> extends Reservation<Receipt> {
  queue: string;
}

export interface QueuedJob {
  queue: string;
  payload: string;
  /** 0 until it is first reserved. */
  attempts: number;
  reserved: boolean;
  /** When its delay or its reservation ends. Any time up to now means that it is ready. */
  dueAt: number;
}

export interface Queue<Receipt = unknown> {
  /** Stores all of them or none. */
  push(jobs: NewJob[]): Promise<unknown>;
  /** Takes the next job that is due at `now`, counts the attempt, and hides the job until `until`. */
  reserve(queue: string, now: number, until: number): Promise<Reservation<Receipt> | undefined>;
  /** Puts it back with its attempts, even if its reservation has run out meanwhile. */
  release(job: Reserved<Receipt>, availableAt: number): Promise<unknown>;
  delete(job: Reserved<Receipt>): Promise<unknown>;
  /** Every job on these queues, in any order. */
  inspect(queues: string[]): Promise<QueuedJob[]>;
}

export interface Locks {
  /** `seconds` is 0 for a lock that never expires. On Postgres, asking again as the owner must succeed. */
  acquire(key: string, owner: string, seconds: number, now: number): Promise<boolean>;
  /** With no owner, frees the lock whoever holds it. */
  release(key: string, owner?: string): Promise<unknown>;
  /** Those of `keys` that are held at `now`. */
  inspect(keys: string[], now: number): Promise<string[]>;
}

export interface BatchRecord extends BatchCounts {
  id: string;
  /** Must come back byte for byte. */
  options: string;
}

export interface Ledger {
  /** All its counts start at 0. */
  create(id: string, options: string): Promise<unknown>;
  find(id: string): Promise<BatchRecord | undefined>;
  /** Adds to `total` and to `pending`, and clears `finished`. */
  grow(id: string, count: number): Promise<unknown>;
  /** A success takes one from `pending`; a failure adds one to `failed`. Returns the counts that this left. */
  count(
    id: string,
    job: string,
    succeeded: boolean,
  ): Promise<Pick<BatchCounts, 'pending' | 'failed'> | undefined>;
  /** `pending` has reached 0. Sets `finished`. */
  finish(id: string): Promise<unknown>;
  /** The body of the batch's `then` callback. As in Laravel, what it throws is swallowed. */
  join?(id: string): Promise<unknown>;
  /** Sets `cancelled` and `finished`. */
  cancel(id: string): Promise<unknown>;
  delete(id: string): Promise<unknown>;
  inspect(): Promise<BatchRecord[]>;
}

export interface Database {
  query<Row extends QueryResultRow>(text: string, values?: unknown[]): Promise<QueryResult<Row>>;
}

/** Runs `change` on data that all actors share, as one scheduling point. */
export type MemoryStep<Data> = <Result>(label: string, change: (data: Data) => Result) => Promise<Result>;

/** One actor's way to the servers. All that goes through it passes the gate. */
export interface Context {
  /** Every Redis key must start with it. */
  readonly prefix: string;
  readonly redis: Redis;
  /**
   * The connection that this part lives on, in a schema of its own. `reserve`, `release`, `delete` of a
   * job and `count` are each called inside a transaction on it.
   */
  readonly db: Database;
  /** Further connections, for a driver that manages its own. */
  readonly connectRedis: (options?: RedisOptions) => Redis;
  readonly postgresConfig: () => ClientConfig;
  /** For a store in this process. `empty` makes its data anew for each run, and identifies it. */
  readonly memory: <Data>(empty: () => Data) => MemoryStep<Data>;
}

export interface Part<Operations> {
  store: 'redis' | 'postgres' | 'memory';
  /** SQL that creates its tables. They are emptied between runs. */
  schema?: string;
  /** A Postgres queue or ledger joins the application's open transaction, unless this is false. */
  joinsTransaction?: boolean;
  /** Called in every run: once for each process, and once more for `inspect`. */
  open(context: Context): Operations;
}

export interface Driver {
  name: string;
  /** By default `database` for a queue in Postgres, and `redis` for any other. */
  family?: Family;
  /** A part that is left out is kept in memory; the ledger in Postgres, if another part is there. */
  queue?: Part<Queue>;
  locks?: Part<Locks>;
  ledger?: Part<Ledger>;
  /** Switches in which it differs from its family. */
  behaviour?: Partial<Behaviour>;
  /** Guarantees that it must keep, although Laravel does not. */
  claims?: string[];
  /** False to be judged by the claims alone. */
  conformance?: boolean;
  /** Guarantees of its own, which it claims too. */
  guarantees?: Guarantee[];
  /** Lifetimes of its own, in seconds. `check` jumps the clock by these as well. */
  waits?: number[];
  /** Asked once, when nothing is left to run. Guarantees find its answer in `facts.probe`. */
  probe?: Part<(now: number) => Promise<unknown>>;
}

/** Gives a driver its type. Export the result as the default of a file, and pass that file to `--target`. */
export function defineDriver(driver: Driver): Driver {
  return driver;
}
