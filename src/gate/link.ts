import type { Duplex } from 'node:stream';
import { Inconclusive, messageOf } from '../errors.ts';
import { stepSeconds } from '../supervise/limit.ts';
import { type Framing, join, Splitter } from './splitter.ts';

interface Waiter {
  /** Replies still to come. */
  missing: number;
  replies: Buffer[];
  resolve(replies: Buffer[]): void;
  reject(error: Error): void;
}

/** A connection from the gate to a real server, whose replies come in the order of the requests. */
export class Link {
  /** Set while a reply is known to wait for a lock, which may take any amount of real time. */
  excused = false;
  readonly closed: Promise<void>;
  readonly #serverName: string;
  readonly #socket: Duplex;
  readonly #waiters: Waiter[] = [];
  #unsent: Buffer[] = [];
  #silentSeconds = 0;
  #failure: Inconclusive | undefined;

  constructor(serverName: string, socket: Duplex, framing: Framing) {
    this.#serverName = serverName;
    this.#socket = socket;
    const splitter = new Splitter(framing);
    // One slow timer for the link costs less than one for each request.
    const watchdog = setInterval(() => this.#countSilence(), 1000).unref();
    socket.on('data', (chunk: Buffer) => {
      this.#silentSeconds = 0;
      try {
        for (const reply of splitter.push(chunk)) this.#receive(reply);
      } catch (error) {
        this.#fail(`sent something unreadable: ${messageOf(error)}`);
      }
    });
    socket.on('error', (error) => this.#fail(`cannot be reached: ${error.message}`));
    this.closed = new Promise((resolve) => {
      socket.on('close', () => {
        clearInterval(watchdog);
        this.#fail('closed the connection');
        resolve();
      });
    });
  }

  get busy(): boolean {
    return this.#waiters.length > 0;
  }

  get broken(): boolean {
    return this.#failure !== undefined;
  }

  /** Each request has exactly one reply. All that is sent within one tick goes in one write. */
  send<Requests extends Buffer[]>(...requests: Requests): Promise<Requests>;
  send(...requests: Buffer[]): Promise<Buffer[]> {
    if (this.#failure) return Promise.reject(this.#failure);
    return new Promise((resolve, reject) => {
      this.#waiters.push({ missing: requests.length, replies: [], resolve, reject });
      if (this.#unsent.length === 0) process.nextTick(this.#write);
      this.#unsent.push(...requests);
    });
  }

  readonly #write = (): void => {
    this.#socket.write(join(this.#unsent));
    this.#unsent = [];
  };

  close(): Promise<void> {
    this.#fail('is no longer connected');
    return this.closed;
  }

  #receive(reply: Buffer): void {
    const waiter = this.#waiters[0];
    if (!waiter) return this.#fail('sent a reply that nothing asked for');
    waiter.replies.push(reply);
    if (--waiter.missing > 0) return;
    this.#waiters.shift();
    this.excused = false;
    waiter.resolve(waiter.replies);
  }

  #countSilence(): void {
    this.#silentSeconds = this.busy && !this.excused ? this.#silentSeconds + 1 : 0;
    if (this.#silentSeconds > stepSeconds()) this.#fail(`did not answer within ${stepSeconds()} s`);
  }

  #fail(what: string): void {
    this.#failure ??= new Inconclusive(`${this.#serverName} ${what}`);
    this.#socket.destroy();
    for (const waiter of this.#waiters.splice(0)) waiter.reject(this.#failure);
  }
}
