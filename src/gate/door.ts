import { once } from 'node:events';
import { mkdir } from 'node:fs/promises';
import { createServer, type Server as Listener } from 'node:net';
import { join } from 'node:path';
import type { Redis, RedisOptions } from 'ioredis';
import type { ClientConfig } from 'pg';
import { Inconclusive, messageOf } from '../errors.ts';
import type { Server } from './command.ts';
import { Conversation, type Observer } from './conversation.ts';
import { type Accept, postgresConfig, redisClient } from './in-process.ts';
import type { Session } from './session.ts';

export type SessionSources = Partial<Record<Server, { openSession(): Session }>>;

export interface Addresses {
  /** The path of a Unix socket. */
  redis?: string;
  /** As libpq takes them: `host` is the directory of a Unix socket. Any user and database will do. */
  postgres?: { host: string; port: number };
}

const POSTGRES_PORT = 5432;

/** All the connections of one actor. */
export class Door {
  readonly #sources: SessionSources;
  readonly #observer: Observer;
  readonly #onCut: () => void;
  readonly #conversations = new Set<Conversation>();
  readonly #listeners: Listener[] = [];
  #cut: Promise<void> | undefined;

  constructor(sources: SessionSources, observer: Observer, onCut: () => void) {
    this.#sources = sources;
    this.#observer = observer;
    this.#onCut = onCut;
  }

  /** A new client. It connects at its first command, and again at the first after a drop. */
  redis(options?: RedisOptions): Redis {
    return redisClient(this.#acceptor('redis'), options);
  }

  /** For `new pg.Client` or `new pg.Pool`. A drop makes the client emit `error`, as on a real socket. */
  postgresConfig(): ClientConfig {
    return postgresConfig(this.#acceptor('postgres'));
  }

  /** Opens Unix sockets for another process, in a directory that no other door uses. */
  async listen(dir: string): Promise<Addresses> {
    await mkdir(dir, { recursive: true, mode: 0o700 });
    const addresses: Addresses = {};
    if (this.#sources.redis) {
      addresses.redis = join(dir, 'redis.sock');
      await this.#listenAt(addresses.redis, this.#acceptor('redis'));
    }
    if (this.#sources.postgres) {
      addresses.postgres = { host: dir, port: POSTGRES_PORT };
      await this.#listenAt(join(dir, `.s.PGSQL.${POSTGRES_PORT}`), this.#acceptor('postgres'));
    }
    return addresses;
  }

  /** Whether one of its Postgres connections has an open or aborted transaction. */
  inTransaction(): boolean {
    for (const { session } of this.#conversations) if (session.inTransaction?.()) return true;
    return false;
  }

  /** A crash: ends every connection for good, and resolves once the servers have let go of its locks. */
  cut(): Promise<void> {
    this.#cut ??= this.#endConnections().finally(this.#onCut);
    return this.#cut;
  }

  async #endConnections(): Promise<void> {
    for (const listener of this.#listeners) listener.close();
    const conversations = [...this.#conversations];
    // In two rounds: the locks of one connection may be all that holds back a statement of another.
    await Promise.all(conversations.map((conversation) => conversation.interrupt()));
    await Promise.all(conversations.map((conversation) => conversation.release()));
  }

  #acceptor(server: Server): Accept {
    const source = this.#sources[server];
    if (!source) throw new Inconclusive(`The target uses ${server}, but did not say that it needs it`);
    return (peer) => {
      if (this.#cut) return undefined;
      const conversation: Conversation = new Conversation(source.openSession(), peer, this.#observer, () =>
        this.#conversations.delete(conversation),
      );
      this.#conversations.add(conversation);
      return conversation;
    };
  }

  async #listenAt(path: string, accept: Accept): Promise<void> {
    if (this.#cut) throw new Error('A door that was cut cannot listen');
    const listener = createServer((socket) => {
      // A process that is killed resets its sockets. `close` follows.
      socket.on('error', () => {});
      const conversation = accept(socket);
      if (!conversation) return void socket.destroy();
      socket.on('data', (chunk) => conversation.receive(chunk));
      socket.on('close', () => conversation.hangUp());
    });
    this.#listeners.push(listener);
    try {
      await once(listener.listen(path), 'listening');
    } catch (error) {
      throw new Inconclusive(`The gate cannot listen: ${messageOf(error)}`);
    }
  }
}
