// The application's database and the batch ledger, for drivers that need no Postgres.
// A transaction is a list of changes that only its own connection sees until they are committed.

import type { BatchRecord, Ledger } from './api.ts';
import { type Application, type ApplicationState, type FailedRecord, SQLSTATE } from './application.ts';
import { BLOCKED, type Step } from './memory-step.ts';

interface Data extends ApplicationState {
  batches: BatchRecord[];
}

interface Change {
  apply(data: Data): Data;
  /** The row that stays locked until the transaction ends. */
  locks?: string;
  savepoint?: number;
  doomed?: boolean;
}

export interface MemoryDatabase {
  data: Data;
  open: Map<MemoryConnection, Change[]>;
}

export function emptyDatabase(): MemoryDatabase {
  return { data: { rows: [], transactions: [], failed: [], batches: [] }, open: new Map() };
}

function sqlError(code: string): Error {
  return Object.assign(new Error(`SQLSTATE ${code}`), { code });
}

export class MemoryConnection implements Application {
  readonly #database: () => MemoryDatabase;
  readonly #step: Step;
  #aborted = false;
  #waitsFor?: MemoryConnection;

  constructor(database: () => MemoryDatabase, step: Step) {
    this.#database = database;
    this.#step = step;
  }

  get #changes(): Change[] | undefined {
    return this.#database().open.get(this);
  }

  get #seen(): Data {
    return (this.#changes ?? []).reduce((data, change) => change.apply(data), this.#database().data);
  }

  #command<Result>(
    label: string,
    run: () => Result | typeof BLOCKED,
    onRefuse?: () => void,
  ): Promise<Result> {
    return this.#step(label, run, { onRefuse, onDrop: () => this.forget() });
  }

  #statement<Result>(label: string, run: (data: Data) => Result | typeof BLOCKED): Promise<Result> {
    return this.#command(label, () => {
      if (this.#aborted) throw sqlError(SQLSTATE.abortedTransaction);
      return run(this.#seen);
    });
  }

  #raise(code: string): never {
    const changes = this.#changes;
    changes?.splice(changes.findLastIndex(({ savepoint }) => savepoint) + 1);
    this.#aborted = changes !== undefined;
    throw sqlError(code);
  }

  /** Of connections that wait for each other, the last to begin waiting gets an error. */
  #waitFor(row: string | undefined): typeof BLOCKED | undefined {
    const holding = ([connection, changes]: [MemoryConnection, Change[]]) =>
      connection !== this && changes.some(({ locks }) => locks === row);
    this.#waitsFor = row === undefined ? undefined : [...this.#database().open].find(holding)?.[0];
    for (let holder = this.#waitsFor; holder; holder = holder.#waitsFor) {
      if (holder !== this) continue;
      this.#waitsFor = undefined;
      this.#raise(SQLSTATE.deadlock);
    }
    return this.#waitsFor && BLOCKED;
  }

  #record(change: Change): void {
    const database = this.#database();
    if (this.#changes) this.#changes.push(change);
    else database.data = change.apply(database.data);
  }

  /** Returns the data as this connection then sees it. `exists` guards a unique key. */
  #modify(label: string, change: Change, exists?: (data: Data) => boolean): Promise<Data> {
    return this.#statement(label, (data) => {
      if (this.#waitFor(change.locks)) return BLOCKED;
      if (exists?.(data)) this.#raise(SQLSTATE.uniqueViolation);
      this.#record(change);
      return change.apply(data);
    });
  }

  #updateBatch(label: string, id: string, update: (batch: BatchRecord) => BatchRecord[]): Promise<Data> {
    return this.#modify(label, {
      locks: id,
      apply: (data) => ({
        ...data,
        batches: data.batches.flatMap((batch) => (batch.id === id ? update(batch) : batch)),
      }),
    });
  }

  begin() {
    return this.#statement('begin', () => this.#database().open.set(this, []));
  }

  commit() {
    const end = () => {
      const changes = this.#aborted ? [] : (this.#changes ?? []);
      const doomed = changes.some((change) => change.doomed);
      if (!doomed && !this.#aborted) this.#database().data = this.#seen;
      this.forget();
      if (doomed) throw sqlError(SQLSTATE.serializationFailure);
    };
    return this.#command('commit', end, () => this.forget());
  }

  rollback() {
    return this.#command('rollback', () => this.forget());
  }

  savepoint(level: number) {
    return this.#modify('savepoint', { savepoint: level, apply: (data) => data });
  }

  rollbackTo(level: number) {
    return this.#command('roll back to savepoint', () => {
      this.#changes?.splice(this.#changes.findLastIndex(({ savepoint }) => savepoint === level) + 1);
      this.#aborted = false;
    });
  }

  deadlock() {
    return this.#statement('deadlock', () => this.#raise(SQLSTATE.deadlock));
  }

  forget(): void {
    this.#database().open.delete(this);
    this.#waitsFor = undefined;
    this.#aborted = false;
  }

  witness(id: string, doomed: boolean) {
    return this.#modify('note transaction', {
      doomed,
      apply: (data) => ({ ...data, transactions: [...data.transactions, id] }),
    });
  }

  write(row: string) {
    return this.#modify('write', { apply: (data) => ({ ...data, rows: [...data.rows, row] }) });
  }

  read(row: string) {
    return this.#statement('read', ({ rows }) => rows.includes(row));
  }

  claim(row: string) {
    return this.#statement('claim', ({ rows }) => {
      if (rows.includes(row)) return false;
      if (this.#waitFor(`claim ${row}`)) return BLOCKED;
      this.#record({ locks: `claim ${row}`, apply: (data) => ({ ...data, rows: [...data.rows, row] }) });
      return true;
    });
  }

  erase(row: string) {
    return this.#statement('delete', ({ rows }) => {
      const seen = rows.filter((name) => name === row).length;
      const locks = this.#database().data.rows.includes(row) && seen > 0 ? `row ${row}` : undefined;
      if (this.#waitFor(locks)) return BLOCKED;
      // Rows that others insert before this commits were not seen, and stay.
      const apply = (data: Data) => {
        let left = seen;
        return { ...data, rows: data.rows.filter((name) => name !== row || left-- <= 0) };
      };
      return this.#record({ locks, apply });
    });
  }

  logFailed(record: FailedRecord) {
    return this.#modify(
      'record failure',
      { locks: record.uuid, apply: (data) => ({ ...data, failed: [...data.failed, record] }) },
      ({ failed }) => failed.some(({ uuid }) => uuid === record.uuid),
    );
  }

  listFailed() {
    return this.#statement('list failures', ({ failed }) => failed);
  }

  forgetFailed(uuid?: string) {
    const stays = (record: FailedRecord) => uuid !== undefined && record.uuid !== uuid;
    return this.#modify('forget failures', {
      apply: (data) => ({ ...data, failed: data.failed.filter(stays) }),
    });
  }

  inspect() {
    return this.#statement('inspect', (data) => data);
  }

  readonly ledger: Ledger = {
    create: (id, options) =>
      this.#modify(
        'create batch',
        {
          apply: (data) => ({
            ...data,
            batches: [
              ...data.batches,
              { id, options, total: 0, pending: 0, failed: 0, cancelled: false, finished: false },
            ],
          }),
        },
        ({ batches }) => batches.some((batch) => batch.id === id),
      ),
    find: (id) => this.#statement('find batch', ({ batches }) => batches.find((batch) => batch.id === id)),
    grow: (id, count) =>
      this.#updateBatch('grow batch', id, (batch) => [
        { ...batch, total: batch.total + count, pending: batch.pending + count, finished: false },
      ]),
    count: async (id, _job, succeeded) => {
      const { batches } = await this.#updateBatch('count job', id, (batch) => [
        succeeded ? { ...batch, pending: batch.pending - 1 } : { ...batch, failed: batch.failed + 1 },
      ]);
      return batches.find((batch) => batch.id === id);
    },
    finish: (id) => this.#updateBatch('finish batch', id, (batch) => [{ ...batch, finished: true }]),
    cancel: (id) =>
      this.#updateBatch('cancel batch', id, (batch) => [{ ...batch, cancelled: true, finished: true }]),
    delete: (id) => this.#updateBatch('delete batch', id, () => []),
    inspect: () => this.#statement('inspect', ({ batches }) => batches),
  };
}
