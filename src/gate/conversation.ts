import { Inconclusive, messageOf } from '../errors.ts';
import type { Command, Passage } from './command.ts';
import type { Outcome, Request, Session } from './session.ts';

/** The client's end of a connection. */
export interface Peer {
  write(bytes: Buffer): void;
  /** Closes it once what was written has arrived. */
  end(): void;
  destroy(): void;
}

export interface Observer {
  /** Without it, everything passes at once. */
  onCommand?: (command: Command) => void;
  onError?: (error: Error) => void;
}

interface Slot {
  request: Request;
  reply?: Buffer;
  deliverable: boolean;
}

/** One client connection: runs its requests in order, holds the steps, and replies in order. */
export class Conversation {
  readonly session: Session;
  readonly #peer: Peer;
  readonly #observer: Observer;
  readonly #onReleased: () => void;
  readonly #unanswered: Slot[] = [];
  /** Resolves once every request so far is finished. */
  #tail: Promise<unknown> = Promise.resolve();
  #broken = false;
  #released: Promise<void> | undefined;

  constructor(session: Session, peer: Peer, observer: Observer, onReleased: () => void) {
    this.session = session;
    this.#peer = peer;
    this.#observer = observer;
    this.#onReleased = onReleased;
  }

  receive(chunk: Buffer): void {
    if (this.#broken) return;
    for (const request of this.#read(chunk)) {
      if (request.stopped) this.#observer.onError?.(new Inconclusive(request.stopped));
      const { onCommand } = this.#observer;
      if (request.step && onCommand) onCommand(this.#hold(request, request.step));
      else this.#passFreely(request);
    }
  }

  /** The client has left. As on a real server, what it sent before may still be carried out. */
  hangUp(): void {
    // Whoever breaks a connection chooses when its locks go.
    this.#tail
      .then(() => (this.#broken ? undefined : this.release()))
      .catch((error: unknown) => this.#fail(error));
  }

  /** Breaks the connection. Its locks stay until `release`. */
  async interrupt(): Promise<void> {
    this.#broken = true;
    this.#peer.destroy();
    await this.session.interrupt?.();
  }

  release(): Promise<void> {
    this.#released ??= this.session.release().finally(this.#onReleased);
    return this.#released;
  }

  #read(chunk: Buffer): Request[] {
    try {
      return this.session.read(chunk);
    } catch (error) {
      this.#fail(
        new Inconclusive(`Unreadable bytes from a ${this.session.server} client: ${messageOf(error)}`),
      );
      return [];
    }
  }

  #passFreely(request: Request): void {
    const slot: Slot = { request, deliverable: true };
    this.#unanswered.push(slot);
    this.#tail = this.#perform(this.#tail, slot, () => request.run()).catch((error: unknown) =>
      this.#fail(error),
    );
  }

  #hold(request: Request, step: NonNullable<Request['step']>): Command {
    const slot: Slot = { request, deliverable: false };
    this.#unanswered.push(slot);
    const turn = this.#tail;
    let finish: () => void;
    this.#tail = new Promise<void>((resolve) => {
      finish = resolve;
    });
    let work: Promise<Passage> | undefined;
    const start = (action: () => Promise<Outcome>) => {
      const started = this.#perform(turn, slot, action);
      // A blocked statement may fail while nobody waits for it. The next `pass` reports that.
      started.then(finish, finish);
      return started;
    };
    return {
      server: this.session.server,
      text: () => step.text(),
      pass: async () => {
        if (this.#broken) return 'quiet';
        work ??= start(() => request.run());
        return (await this.session.blocks?.(work)) ? 'blocked' : work;
      },
      refuse: async () => {
        if (work) throw new Error('A command that was let through can no longer be refused');
        if (this.#broken) return;
        work = start(() => step.refuse());
        await work;
      },
      deliver: () => {
        slot.deliverable = true;
        this.#flush();
      },
      drop: () => this.#drop(),
    };
  }

  async #perform(turn: Promise<unknown>, slot: Slot, action: () => Promise<Outcome>): Promise<Passage> {
    await turn;
    if (this.#broken) return 'quiet';
    try {
      const { reply, applied } = await action();
      const keep = (bytes: Buffer) => {
        slot.reply = bytes;
        this.#flush();
      };
      if (reply instanceof Promise) reply.then(keep, (error: unknown) => this.#fail(error));
      else keep(reply);
      return applied ? 'applied' : 'quiet';
    } catch (error) {
      if (this.#broken) return 'quiet';
      throw error;
    }
  }

  #flush(): void {
    while (!this.#broken) {
      const slot = this.#unanswered[0];
      if (!slot?.reply || !slot.deliverable) return;
      this.#unanswered.shift();
      if (slot.reply.length > 0) this.#peer.write(slot.reply);
      if (slot.request.last) this.#peer.end();
    }
  }

  async #drop(): Promise<void> {
    await this.interrupt();
    await this.release();
  }

  #fail(error: unknown): void {
    if (this.#broken) return;
    this.#observer.onError?.(error instanceof Error ? error : new Error(messageOf(error)));
    // The cause has been reported; a failure to clean up after it would add nothing.
    this.#drop().catch(() => {});
  }
}
