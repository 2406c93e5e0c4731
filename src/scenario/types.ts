// A scenario as plain data, in the shape of its file. Absent keys take the values in defaults.ts.

export interface Scenario {
  name?: string;
  /** The target that the file was made on. `steps` counts mean nothing on another. */
  target?: string;
  /** Present in a saved case: the property that it was saved for. */
  finding?: string;
  settings?: Partial<Settings>;
  jobs?: Record<string, Partial<Job>>;
  requests: Statement[][];
  schedule?: Step[];
  require?: string[];
  expect?: Expectation & { onDatabase?: Expectation };
}

export type Family = 'redis' | 'database';

export interface Settings {
  workers: number;
  queues: string[];
  afterCommit: boolean;
  retryAfter: number;
}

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
}

/** A job, or a chain of jobs. */
export type Member = string | string[];

export interface BatchStatement {
  batch: Member[];
  name?: string;
  allowFailures?: boolean;
}

export type TransactionOutcome = 'commit' | 'rollback' | 'deadlock' | 'failCommit';
export type Connection = 'default' | 'reporting';

export type Statement =
  | { dispatch: string; afterCommit?: boolean; delay?: number; followedBy?: string[] }
  | { chain: (string | BatchStatement)[]; name?: string; queue?: string }
  | BatchStatement
  | { add: Member[] }
  | { transaction: Statement[]; connection?: Connection; outcomes?: TransactionOutcome[] }
  | { write: string }
  | { read: string };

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
}

export interface Expectation extends Partial<Omit<Outcome, 'batches'>> {
  batches?: Partial<BatchOutcome>[];
  violates?: string;
  holds?: string[];
}
