import { Inconclusive } from '../errors.ts';
import type { Message } from './target.ts';

const ANSWER_SECONDS = 20;

/** What one actor has said, in order. A silent actor makes the run inconclusive. */
export class Inbox {
  readonly #messages: Message[] = [];
  readonly #actor: string;
  #waiting?: (message: Message) => void;
  #timer?: NodeJS.Timeout;

  constructor(actor: string) {
    this.#actor = actor;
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
    else this.#timer = setTimeout(() => this.#giveUp(), ANSWER_SECONDS * 1000);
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
    const why = `${this.#actor} neither sent a command nor finished within ${ANSWER_SECONDS} s. The target hangs, or waits for real time.`;
    this.put({ type: 'abort', error: new Inconclusive(why) });
  }
}
