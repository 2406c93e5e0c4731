// What can be seen of any target: the tasks that it is given, the marks that its actors report,
// and its committed state.

import type { Action } from '../scenario/plan.ts';
import type { JobOutcome } from '../scenario/types.ts';

export type Task =
  | { kind: 'request'; actions: Action[] }
  /** Without `queues`, those of the settings. */
  | { kind: 'poll'; queues?: string[] }
  | { kind: 'retry' | 'flush' };

/**
 * `job` is the id from the plan. `copy` is the uuid of one payload: a link that is handed on twice is
 * two copies of one job. `batch` is the id of the stored batch that the payload belongs to.
 */
export interface JobReference {
  job: string;
  copy: string;
  batch?: string;
}

export type CallbackKind = 'then' | 'catch' | 'finally' | 'progress' | 'failed';

export type Mark =
  /** A worker has reserved a job and is about to process it. `timeout` is its alarm, and 0 is none. */
  | ({ mark: 'take'; attempts: number; timeout?: number } & JobReference)
  /** The handler starts. The answer is its Script. */
  | { mark: 'start'; job: string }
  /** Its statements are done. A schedule can stop here. */
  | { mark: 'ran'; job: string }
  /** It goes on to return, throw, release or fail. */
  | { mark: 'end'; job: string; outcome: JobOutcome }
  /** A dispatch is about to ask for its unique lock, or was dropped because it did not get it. */
  | { mark: 'locking' | 'dropped'; job: string }
  /** A statement that dispatches has returned, or a transaction statement is over. */
  | { mark: 'returned'; action: string }
  /** Middleware let the job end without running it. */
  | { mark: 'skipped'; job: string }
  /** An outside effect, which no rollback undoes. */
  | { mark: 'call'; name: string; key?: string }
  /** The answer comes when the time has passed, and says whether the job has timed out. */
  | { mark: 'sleep'; seconds: number }
  /** An operator's command begins, and lasts until its statement returns. */
  | { mark: 'operate'; action: string }
  /** `of` is the plan's id of a batch, a chain or a job. `batch` is the stored batch. The answer is its Script. */
  | { mark: 'callback'; kind: CallbackKind; of: string; batch?: string; sees?: SeenBatch };

/** The answer to a mark: what one run of a handler or a callback does. */
export interface Script {
  actions: Action[];
  outcome: JobOutcome;
  /** For `sleep`: how long it lasted, which is less than was asked if the job timed out. */
  slept?: number;
  /** For `operate`: the plans of the batches that have the name. */
  batches?: string[];
}

export interface StoredJob extends JobReference {
  /** Absent when the target can only tell that the job is stored. */
  place?: {
    queue: string;
    attempts: number;
    reserved: boolean;
    /** When it can be reserved, or reserved again. Any time up to the present means now. */
    dueAt: number;
  };
}

export interface BatchCounts {
  total: number;
  pending: number;
  failed: number;
  cancelled: boolean;
  /** Its last job succeeded or it was cancelled, and it has not grown since. */
  finished: boolean;
}

/** The batch that a callback is handed. It is for conformance alone: `explore` does not keep it apart. */
export interface SeenBatch extends BatchCounts {
  /** How many jobs it lists as failed. Absent for a target that keeps no such list. */
  failedIds?: number;
}

export interface StoredBatch extends BatchCounts {
  id: string;
  /** The plan's id. A batch step that runs twice stores two batches of one plan. */
  of: string;
}

/** All that other connections can see. */
export interface Snapshot {
  jobs: StoredJob[];
  /** The keys of the unique locks that are held now. */
  locks: string[];
  batches: StoredBatch[];
  /** Oldest first. */
  failed: JobReference[];
  rows: string[];
  /** Each attempt of a transaction statement first inserts its id, so these are the committed ones. */
  transactions: string[];
}

export const EMPTY_SNAPSHOT: Snapshot = {
  jobs: [],
  locks: [],
  batches: [],
  failed: [],
  rows: [],
  transactions: [],
};
