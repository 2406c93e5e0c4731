import type pg from 'pg';
import type { Namespace } from '../../services/types.ts';
import type { Session } from '../session.ts';
import type { Describe } from '../text.ts';
import { Backend } from './backend.ts';
import { type Ask, asker, connectPostgres, type Login } from './connect.ts';
import { Emptier } from './emptier.ts';
import type { Schemas } from './guard.ts';
import { LockWatch } from './locks.ts';
import { type Reader, readerFor } from './reading.ts';
import { PostgresSession } from './session.ts';
import { startupReply } from './wire.ts';

const SETTINGS = {
  synchronous_commit: 'off',
  // The tables swell and shrink between vacuums. These keep plans, and so row order, from following.
  enable_seqscan: 'off',
  enable_bitmapscan: 'off',
  max_parallel_workers_per_gather: '0',
  plan_cache_mode: 'force_generic_plan',
  // A plan that needs a scan all the same looks costly enough to compile.
  jit: 'off',
  // A held statement may wait for any length of real time.
  statement_timeout: '0',
  lock_timeout: '0',
  idle_in_transaction_session_timeout: '0',
};

/** The gate's side of a Postgres server: a pool of backends, and a connection for its own queries. */
export class PostgresUpstream {
  readonly describe: Describe;
  readonly read: Reader;
  readonly greeting: Buffer;
  readonly locks: LockWatch;
  /** Whether any client has run a statement since the last reset. */
  used = true;
  readonly #admin: pg.Client;
  readonly #ask: Ask;
  readonly #openBackend: () => Promise<Backend>;
  readonly #emptier: Emptier;
  readonly #backends = new Set<Backend>();
  readonly #idle: Backend[] = [];

  static async open(
    { url, schema }: NonNullable<Namespace['postgres']>,
    describe: Describe,
  ): Promise<PostgresUpstream> {
    const settings: Record<string, string> = { ...SETTINGS, search_path: schema };
    const login = await connectPostgres(url, settings);
    try {
      const others = await asker(login.client)<{ name: string }>(
        `SELECT lower(nspname) AS name FROM pg_namespace
         WHERE nspname NOT IN ($1, 'pg_catalog', 'information_schema')`,
        [schema],
      );
      // Other roles may not set it. For them too, the gate finds a cycle well within the usual second.
      if (login.parameters.get('is_superuser') === 'on') settings.deadlock_timeout = '1h';
      const schemas = { own: schema, others: new Set(others.map(({ name }) => name)) };
      return new PostgresUpstream(login, schemas, describe, () => Backend.open(url, settings));
    } catch (error) {
      await login.client.end();
      throw error;
    }
  }

  private constructor(
    login: Login,
    schemas: Schemas,
    describe: Describe,
    openBackend: () => Promise<Backend>,
  ) {
    this.describe = describe;
    this.read = readerFor(schemas);
    this.greeting = startupReply(login.parameters);
    this.#admin = login.client;
    this.#ask = asker(login.client);
    this.#openBackend = openBackend;
    this.locks = new LockWatch(this.#ask, this.#backends);
    this.#emptier = new Emptier(this.#ask, schemas.own);
  }

  openSession(): Session {
    return new PostgresSession(this);
  }

  async borrow(): Promise<Backend> {
    for (let idle = this.#idle.pop(); idle; idle = this.#idle.pop()) if (!idle.link.broken) return idle;
    const backend = await this.#openBackend();
    this.#backends.add(backend);
    void backend.link.closed.then(() => this.#backends.delete(backend));
    return backend;
  }

  async giveBack(backend: Backend): Promise<void> {
    if (backend.link.broken) return;
    await backend.clean();
    this.#idle.push(backend);
  }

  /** Closing the socket is not enough: a blocked statement would run once it got its lock. */
  async terminate(backend: Backend): Promise<void> {
    backend.link.excused = false;
    await this.#ask('SELECT pg_terminate_backend($1)', [backend.pid]);
    // A backend keeps its socket open until it exits, by when its locks are gone.
    await backend.link.closed;
  }

  async reset(): Promise<void> {
    if (!this.used) return;
    this.used = false;
    await this.#emptier.empty();
  }

  async close(): Promise<void> {
    // Unlike `end`, this does not wait for a server that has stopped answering.
    this.#admin.connection.stream.destroy();
    await Promise.all([...this.#backends].map(({ link }) => link.close()));
  }
}
