import type { Message } from './target.ts';

/** What one actor has said, in order. */
export class Inbox {
  /** What has gone wrong if no message comes. */
  readonly silence: string;
  readonly #messages: Message[] = [];
  #waiting?: (message: Message) => void;

  constructor(actor: string) {
    this.silence = `${actor} neither sent a command nor finished`;
  }

  put(message: Message): void {
    const waiting = this.#waiting;
    this.#waiting = undefined;
    if (waiting) waiting(message);
    else this.#messages.push(message);
  }

  next(): Message | Promise<Message> {
    const message = this.#messages.shift();
    if (message) return message;
    return new Promise((resolve) => {
      this.#waiting = resolve;
    });
  }

  async peek(): Promise<void> {
    const message = await this.next();
    this.#messages.unshift(message);
  }
}
