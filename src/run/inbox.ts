import { Inconclusive } from '../errors.ts';
import { stepSeconds } from '../supervise/limit.ts';
import { overdue } from '../supervise/watch.ts';
import type { Message } from './target.ts';

/** What one actor has said, in order. A silent actor makes the run inconclusive. */
export class Inbox {
  /** What has gone wrong if no message comes. */
  readonly silence: string;
  readonly #messages: Message[] = [];
  #waiting?: (message: Message) => void;
  #timer?: NodeJS.Timeout;

  constructor(actor: string) {
    this.silence = `${actor} neither sent a command nor finished`;
  }

  readonly put = (message: Message): void => {
    const waiting = this.#waiting;
    this.#waiting = undefined;
    if (waiting) waiting(message);
    else this.#messages.push(message);
  };

  next(): Message | Promise<Message> {
    const message = this.#messages.shift();
    if (message) return message;
    if (this.#timer) this.#timer.refresh();
    else this.#timer = setTimeout(() => this.#giveUp(), stepSeconds() * 1000);
    return new Promise((resolve) => {
      this.#waiting = resolve;
    });
  }

  async peek(): Promise<void> {
    const message = await this.next();
    this.#messages.unshift(message);
  }

  close(): void {
    clearTimeout(this.#timer);
  }

  #giveUp(): void {
    if (!this.#waiting) return;
    this.put({ type: 'abort', error: new Inconclusive(overdue(this.silence)) });
  }
}
