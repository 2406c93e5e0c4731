// What a history has established so far, in the terms that the guarantees use. It is built from the
// history alone: nothing here asks the model.

import { EPOCH } from '../src/gate/command.ts';
import { EMPTY_SNAPSHOT, type JobReference, type Snapshot } from '../src/model/observations.ts';
import { type Catalog, emptyCatalog } from '../src/run/catalog.ts';
import type { Settings } from '../src/scenario/types.ts';

/** One payload that reached the queue. */
export interface Copy extends JobReference {
  /** How often it was stored, releases and retries aside. */
  pushes: number;
  dispatchedAt: number;
  started: boolean;
  succeeded: boolean;
  /** Cleared by an operator's retry, unlike `everFailed`. */
  failed: boolean;
  everFailed: boolean;
  retried: boolean;
  flushed: boolean;
}

export interface Activity {
  /** While a statement runs an operator's command, `retry` or `clear`. */
  task: string;
  /** The job that it took last. On the sync queue, one job runs inside another. */
  copy?: Copy;
  taken: Copy[];
  /** Its job got as far as the handler's return, or was skipped. */
  completed?: boolean;
  attempts: number;
  /** The lock that it is asking for, and the jobs that have held it since. */
  locking?: { job: string; holders: string[] };
  /** When it asked for each job's lock, or returned from each job's dispatch. */
  dispatchTimes: Map<string, number>;
  /** The transaction statements that it has been given, until they are over. */
  transactions: Set<string>;
}

export interface Facts {
  settings: Settings;
  catalog: Catalog;
  now: number;
  snapshot: Snapshot;
  copies: Map<string, Copy>;
  copiesByJob: Map<string, Copy[]>;
  /** The statements that have returned. */
  returned: Set<string>;
  /** The dispatches that were dropped as duplicates, and who held the lock. */
  dropped: { job: string; holders: string[] }[];
  lockHolders: Map<string, string>;
  /** How often each callback has fired, by `callbackKey`. */
  callbacks: Map<string, number>;
  /** For each chain whose catch has fired: the copies whose failure fired it. */
  caught: Map<string, Copy[]>;
  /** The chains with a cap that have ended, one way or the other. */
  ended: Set<string>;
  /** For each outside call, the idempotency key of each that took effect. */
  calls: Map<string, (string | undefined)[]>;
  activities: Map<string, Activity>;
  /** A request crashed or ended with an exception, so its user saw an error. */
  requestFailed?: boolean;
  /** What the target's own probe answered at the end. */
  probe?: unknown;
}

export function noFacts(settings: Settings): Facts {
  return {
    settings,
    catalog: emptyCatalog(),
    now: EPOCH,
    snapshot: EMPTY_SNAPSHOT,
    copies: new Map(),
    copiesByJob: new Map(),
    returned: new Set(),
    dropped: [],
    lockHolders: new Map(),
    callbacks: new Map(),
    caught: new Map(),
    ended: new Set(),
    calls: new Map(),
    activities: new Map(),
  };
}

export function callbackKey(batch: string, kind: string): string {
  return `${kind} ${batch}`;
}
