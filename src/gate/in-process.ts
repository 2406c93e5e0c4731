/** How clients in this process reach the gate: through a stream, with no socket in between. */
import { once } from 'node:events';
import type { Socket } from 'node:net';
import { Duplex } from 'node:stream';
import { AbstractConnector, Redis, type RedisOptions } from 'ioredis';
import type { ClientConfig } from 'pg';
import type { Conversation, Peer } from './conversation.ts';
import { join } from './splitter.ts';

/** Starts a conversation with a new client, or gives undefined to turn it away. */
export type Accept = (peer: Peer) => Conversation | undefined;

/** As much of `net.Socket` as ioredis and pg use. */
class GateStream extends Duplex {
  readonly #accept: Accept;
  #conversation: Conversation | undefined;

  constructor(accept: Accept) {
    super();
    this.#accept = accept;
  }

  connect(): this {
    this.#conversation = this.#accept({
      write: (bytes) => {
        if (!this.destroyed) this.push(bytes);
      },
      end: () => this.end(),
      destroy: () => this.destroy(),
    });
    if (this.#conversation) process.nextTick(() => this.emit('connect'));
    // Through the event loop, so that a client that retries for ever cannot starve it.
    else setImmediate(() => this.destroy(new Error('The gate refuses the connection')));
    return this;
  }

  override _read(): void {}

  override _writev(chunks: { chunk: Buffer }[], done: () => void): void {
    this.#conversation?.receive(join(chunks.map(({ chunk }) => chunk)));
    done();
  }

  override _final(done: () => void): void {
    done();
    process.nextTick(() => this.destroy());
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.#conversation?.hangUp();
    done(error);
  }

  setNoDelay = () => this;
  setKeepAlive = () => this;
  setTimeout = () => this;
  ref = () => this;
  unref = () => this;
}

export function redisClient(accept: Accept, options: RedisOptions = {}): Redis {
  class Connector extends AbstractConnector {
    constructor() {
      super(0);
    }

    override async connect(): Promise<Socket> {
      const stream = new GateStream(accept).connect();
      await once(stream, 'connect');
      // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- ioredis uses no more than GateStream has
      this.stream = stream as unknown as Socket;
      return this.stream;
    }

    override disconnect(): void {
      this.stream?.end();
    }
  }

  const client = new Redis({
    lazyConnect: true,
    ...options,
    Connector,
    enableReadyCheck: false,
    disableClientInfo: true,
    maintNotifications: 'disabled',
    autoResendUnfulfilledCommands: false,
    retryStrategy: null,
  });
  // ioredis reconnects only on a timer. From `wait`, it is the next command that connects.
  client.on('end', () => {
    if (client.status === 'end') client.status = 'wait';
  });
  // Every failure also rejects a command. Without a listener, ioredis would print it.
  client.on('error', () => {});
  return Object.assign(client, {
    duplicate: (override?: RedisOptions) => redisClient(accept, { ...options, ...override }),
  });
}

export function postgresConfig(accept: Accept): ClientConfig {
  // The gate ignores who logs in. These are given so that pg does not look for them in PG* variables.
  return {
    host: 'gate',
    port: 5432,
    user: 'queuecheck',
    password: 'unused',
    database: 'queuecheck',
    client_encoding: 'utf8',
    ssl: false,
    sslnegotiation: 'postgres',
    stream: () => new GateStream(accept),
  };
}
