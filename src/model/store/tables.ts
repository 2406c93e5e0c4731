// Tables as Postgres keeps them at READ COMMITTED: row versions, row locks and savepoints.
// Redis is the same thing with no transaction ever open.

import { extended } from '../../scenario/extended.ts';
import type { Batch, Envelope, FailedJob } from '../operations.ts';

export interface QueuedJob {
  /** The row's id, where jobs are rows. */
  id: string;
  envelope: Envelope;
  queue: string;
  attempts: number;
  place: 'ready' | 'delayed' | 'reserved';
  dueAt: number;
}

interface Records {
  jobs: QueuedJob;
  locks: { key: string; owner: string; expiresAt?: number };
  batches: Batch;
  failed: FailedJob;
  rows: { name: string; claimed?: boolean };
  transactions: { id: string; doomed: boolean };
}

type Table = keyof Records;

/** Which open transaction did it, and under how many savepoints. */
interface Stamp {
  session: string;
  depth: number;
}

export interface Row<T> {
  readonly data: T;
  readonly created?: Stamp;
  readonly removed?: Stamp;
  readonly locked?: Stamp;
}

interface OpenTransaction {
  readonly savepoints: readonly number[];
  readonly aborted: boolean;
}

type Tables = { readonly [T in Table]: readonly Row<Records[T]>[] };

/** Never changed in place, so that states can share their parts. */
export interface Store extends Tables {
  readonly open: Readonly<Record<string, OpenTransaction>>;
}

export const EMPTY_STORE: Store = {
  jobs: [],
  locks: [],
  batches: [],
  failed: [],
  rows: [],
  transactions: [],
  open: {},
};

const TABLES = ['jobs', 'locks', 'batches', 'failed', 'rows', 'transactions'] as const;

/** One connection's view of a store. */
export interface Session {
  store: Store;
  name: string;
  /** The session whose row lock the last operation has to wait for. */
  waitsFor?: string;
}

function rowsOf<T extends Table>(store: Tables, table: T): readonly Row<Records[T]>[] {
  return store[table];
}

export function committed<T extends Table>(store: Store, table: T): Records[T][] {
  return rowsOf(store, table)
    .filter((row) => !row.created)
    .map((row) => row.data);
}

export function visible<T extends Table>({ store, name }: Session, table: T): Row<Records[T]>[] {
  return rowsOf(store, table).filter(
    (row) => (!row.created || row.created.session === name) && row.removed?.session !== name,
  );
}

function otherHolder({ name }: Session, row: Row<unknown>): string | undefined {
  const holder = (row.created ?? row.removed ?? row.locked)?.session;
  return holder === name ? undefined : holder;
}

export function heldByAnother(session: Session, row: Row<unknown>): boolean {
  return otherHolder(session, row) !== undefined;
}

/** Whether any of the rows is another session's for now. If so, notes whose. */
export function mustWait(session: Session, ...rows: (Row<unknown> | undefined)[]): boolean {
  session.waitsFor = rows
    .map((row) => row && otherHolder(session, row))
    .find((holder) => holder !== undefined);
  return session.waitsFor !== undefined;
}

function stampOf({ store, name }: Session): Stamp | undefined {
  const transaction = store.open[name];
  return transaction && { session: name, depth: transaction.savepoints.length };
}

function splice<T extends Table>(
  session: Session,
  table: T,
  old: Row<Records[T]>,
  rows: Row<Records[T]>[],
): void {
  const all = rowsOf(session.store, table);
  session.store = { ...session.store, [table]: all.toSpliced(all.indexOf(old), 1, ...rows) };
}

/** A row takes its place at the insert, not at the commit, as an id from a sequence does. */
export function insert<T extends Table>(session: Session, table: T, data: Records[T]): void {
  session.store = {
    ...session.store,
    [table]: [...session.store[table], { data, created: stampOf(session) }],
  };
}

/** With no `data`, deletes the row. */
export function replace<T extends Table>(
  session: Session,
  table: T,
  row: Row<Records[T]>,
  data?: Records[T],
): void {
  const stamp = stampOf(session);
  const oldVersion = stamp ? [extended(row, { removed: stamp })] : [];
  splice(session, table, row, data ? [...oldVersion, { data, created: stamp }] : oldVersion);
}

export function lockRow<T extends Table>(session: Session, table: T, row: Row<Records[T]>): void {
  if (!row.locked) splice(session, table, row, [extended(row, { locked: stampOf(session) })]);
}

/** Keeps or undoes all that the session did under `depth` savepoints or more. */
export function settle(session: Session, depth: number, keep: boolean): void {
  const settled = (stamp?: Stamp) => stamp?.session === session.name && stamp.depth >= depth;
  const rest = (stamp?: Stamp) => (settled(stamp) ? undefined : stamp);
  const touched = (row: Row<unknown>) => settled(row.created) || settled(row.removed) || settled(row.locked);
  for (const table of TABLES) {
    const rows: readonly Row<unknown>[] = session.store[table];
    if (!rows.some(touched)) continue;
    const after = rows
      .filter((row) => !settled(keep ? row.removed : row.created))
      .map(({ data, created, removed, locked }) => ({
        data,
        created: rest(created),
        removed: rest(removed),
        locked: rest(locked),
      }));
    session.store = { ...session.store, [table]: after };
  }
}

export function setTransaction(session: Session, transaction: OpenTransaction | undefined): void {
  const { [session.name]: _old, ...others } = session.store.open;
  session.store = {
    ...session.store,
    open: transaction ? extended(others, { [session.name]: transaction }) : others,
  };
}
