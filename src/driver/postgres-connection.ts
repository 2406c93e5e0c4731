// One of an actor's Postgres connections, which is both the application's and its drivers'.

import pg, { type ClientConfig, type QueryResult, type QueryResultRow } from 'pg';
import type { Database } from './api.ts';
import { APPLICATION_STATE } from './application-schema.ts';
import type { Application, ApplicationState, FailedRecord } from './application.ts';

const MAX_PREPARED = 200;

export class PostgresConnection implements Database, Application {
  readonly #config: () => ClientConfig;
  readonly #statementNames = new Map<string, string>();
  #client?: Promise<pg.Client>;
  /** BEGIN is sent with the first statement, so a driver on connections of its own meets no empty transaction. */
  #transaction: 'none' | 'wanted' | 'open' = 'none';

  constructor(config: () => ClientConfig) {
    this.#config = config;
  }

  async #connect(): Promise<pg.Client> {
    const client = new pg.Client(this.#config());
    // The query that was cut off rejects, and that is where a broken connection is dealt with.
    client.on('error', () => {});
    await client.connect();
    return client;
  }

  #nameOf(text: string): string | undefined {
    const names = this.#statementNames;
    if (!names.has(text) && names.size < MAX_PREPARED) names.set(text, `s${names.size}`);
    return names.get(text);
  }

  async query<Row extends QueryResultRow>(text: string, values?: unknown[]): Promise<QueryResult<Row>> {
    const client = await (this.#client ??= this.#connect());
    if (this.#transaction === 'wanted') {
      await client.query('BEGIN');
      this.#transaction = 'open';
    }
    return client.query<Row>(values ? { text, values, name: this.#nameOf(text) } : { text });
  }

  async begin() {
    this.#transaction = 'wanted';
  }

  async commit() {
    const open = this.#transaction === 'open';
    this.#transaction = 'none';
    if (open) await this.query('COMMIT');
  }

  async rollback() {
    if (this.#transaction === 'open') await this.query('ROLLBACK');
    this.#transaction = 'none';
  }

  savepoint(level: number) {
    return this.query(`SAVEPOINT trans${level}`);
  }

  rollbackTo(level: number) {
    return this.query(`ROLLBACK TO SAVEPOINT trans${level}`);
  }

  deadlock() {
    return this.query('SELECT raise_deadlock()');
  }

  forget(): void {
    this.#client = undefined;
    this.#transaction = 'none';
  }

  witness(id: string, doomed: boolean) {
    return this.query('INSERT INTO app_transactions VALUES ($1, $2)', [id, doomed]);
  }

  write(row: string) {
    return this.query('INSERT INTO app_rows VALUES ($1)', [row]);
  }

  async read(row: string) {
    return (await this.query('SELECT FROM app_rows WHERE name = $1 LIMIT 1', [row])).rowCount === 1;
  }

  async claim(row: string) {
    return (await this.query('SELECT WHERE claim_row($1)', [row])).rowCount === 1;
  }

  erase(row: string) {
    return this.query('DELETE FROM app_rows WHERE name = $1', [row]);
  }

  logFailed({ uuid, queue, payload }: FailedRecord) {
    return this.query('INSERT INTO failed_jobs (uuid, queue, payload) VALUES ($1, $2, $3)', [
      uuid,
      queue,
      payload,
    ]);
  }

  async listFailed() {
    return (await this.query<FailedRecord>('SELECT uuid, queue, payload FROM failed_jobs ORDER BY id', []))
      .rows;
  }

  forgetFailed(uuid?: string) {
    return this.query('DELETE FROM failed_jobs WHERE uuid = coalesce($1, uuid)', [uuid]);
  }

  async inspect() {
    const { rows } = await this.query<ApplicationState>(`SELECT ${APPLICATION_STATE}`, []);
    return rows[0] as ApplicationState;
  }
}
