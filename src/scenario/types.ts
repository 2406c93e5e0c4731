// A scenario as plain data, in the shape of its file. Absent keys take the values in defaults.ts.

export interface Scenario {
  name?: string;
  /** The target that the file was made on. `steps` counts mean nothing on another. */
  target?: string;
  /** Present in a saved case: the property that it was saved for. */
  finding?: string;
  /** The public report that it reproduces, and the first release of each major version that has the fix. */
  link?: string;
  fixedIn?: string[];
  settings?: WrittenSettings;
  jobs?: Record<string, Partial<Job>>;
  requests: Statement[][];
  schedule?: Step[];
  require?: string[];
  expect?: Expectation & { onDatabase?: Expectation; onceFixed?: Expectation };
}

export type Family = 'redis' | 'database';

export interface Settings {
  workers: number;
  queues: string[];
  afterCommit: boolean;
  retryAfter: number;
  /** Workers with queue lists of their own, numbered in this order. */
  pools?: Pool[];
  /** How long a job takes in `simulate`. */
  duration?: number;
  sync?: boolean;
  databaseLocks?: boolean;
  jobsConnection?: 'default' | 'separate';
}

export interface Pool {
  count: number;
  queues?: string[];
}

export type WrittenSettings = Partial<Omit<Settings, 'workers' | 'pools'>> & { workers?: number | Pool[] };

export interface Overlap {
  withoutOverlapping: string;
  releaseAfter?: number;
  expireAfter?: number;
  dontRelease?: boolean;
}

export type Middleware = 'skip' | 'skipIfBatchCancelled' | Overlap;

export type JobOutcome = 'ok' | 'throw' | 'release' | 'fail';

export interface Job {
  class: string;
  uniqueId: string;
  unique: boolean | 'untilProcessing';
  uniqueFor: number;
  afterCommit: boolean;
  queue: string | undefined;
  /** 0 is no limit, as in Laravel. */
  tries: number;
  backoff: number;
  do: Statement[];
  outcomes: JobOutcome[];
  /** What its failed() method does. */
  failed?: Statement[];
  /** Seconds from the dispatch. */
  retryUntil?: number;
  maxExceptions?: number;
  timeout?: number;
  failOnTimeout?: boolean;
  middleware?: Middleware[];
  /** The row of the Eloquent model that it carries. */
  model?: string;
  deleteWhenMissingModels?: boolean;
  duration?: number;
  payloadBytes?: number;
}

/** A job, or a chain of jobs. */
export type Member = string | string[];

export const BATCH_CALLBACKS = ['then', 'catch', 'finally', 'progress'] as const;
export type Callbacks = Partial<Record<(typeof BATCH_CALLBACKS)[number], Statement[]>>;

export interface BatchStatement extends Callbacks {
  batch: Member[];
  name?: string;
  allowFailures?: boolean;
}

export type TransactionOutcome = 'commit' | 'rollback' | 'deadlock' | 'failCommit';
export type Connection = 'default' | 'reporting';

/** What Laravel wraps in a job of its own. */
export type Wrapper = 'listener' | 'mail' | 'notification';
/** What waits for a commit: DB::afterCommit(), an event, or a listener. */
export type Waiter = 'callback' | 'event' | 'listener';

export interface ChainStatement {
  chain: (string | BatchStatement)[];
  name?: string;
  queue?: string;
  catch?: Statement[];
  atOnce?: number;
}

/** An artisan command. It is a statement too, so that it can race with workers. */
export type Operation = { retryBatch: string } | { clear: string };

export type Statement = { times?: number } & (
  | { dispatch: string; afterCommit?: boolean; delay?: number; followedBy?: string[] }
  | { push: string; as?: Wrapper }
  | ChainStatement
  | BatchStatement
  | { add: Member[] }
  | { cancel: 'batch' }
  | { prepend: string[] }
  | { append: string[] }
  | {
      transaction: Statement[];
      connection?: Connection;
      outcomes?: TransactionOutcome[];
      catch?: Statement[];
    }
  | { onCommit: Statement[]; via?: Waiter }
  | { listener: Statement[] }
  | { write: string; observer?: Statement[] }
  | { read: string }
  | { delete: string }
  | { unless: string; do: Statement[] }
  | { claim: string; do: Statement[] }
  | { call: string; key?: string }
  | { throw: string }
  | { sleep: number }
  | Operation
);

/** `push a`, `callback batch.then`, `commit`: a kind, then one space and its subject. */
export type Effect = string;

export type Step =
  | { run: string; until?: Effect; steps?: number }
  | { crash: string }
  | { drop: string }
  | { refuse: string; at?: Effect }
  | { advance: number }
  | { retry: 'all' }
  | { flush: 'all' }
  | Operation
  | 'drain';

export interface BatchOutcome {
  name: string;
  total: number;
  pending: number;
  failed: number;
  cancelled: boolean;
}

export interface Outcome {
  runs: string[];
  callbacks: string[];
  failed: string[];
  locks: string[];
  batches: BatchOutcome[];
  /** What the requests put on the queue. */
  queued: string[];
  dropped: string[];
  /** The outside calls that took effect. */
  calls: string[];
}

export interface Expectation extends Partial<Omit<Outcome, 'batches'>> {
  batches?: Partial<BatchOutcome>[];
  violates?: string;
  holds?: string[];
}
