// A station on another thread.

import { Tinypool } from 'tinypool';
import { Inconclusive, messageOf, UsageError } from '../errors.ts';
import type { OpenNamespace } from '../services/services.ts';
import { onPulseLost, type Pulse } from '../supervise/pulse.ts';
import { spinning } from '../supervise/strays.ts';
import type { AnyTargetOptions } from '../targets.ts';
import type { Plan, Station } from './station.ts';
import type { Answer, Order } from './worker.ts';

// Always the compiled file: a thread does not inherit a loader for TypeScript.
const WORKER = new URL('dist/src/search/worker.js', import.meta.resolve('queuecheck/package.json')).href;

function isSendable(value: unknown): boolean {
  return Array.isArray(value) ? value.every(isSendable) : !['object', 'function'].includes(typeof value);
}

export class Thread {
  /** Nothing, if it was closed before it had started. */
  readonly station: Promise<Station | undefined>;
  readonly #pool = new Tinypool({ filename: WORKER, minThreads: 1, maxThreads: 1 });
  #opening?: Promise<unknown>;
  #closed = false;
  #destroyed?: Promise<void>;
  #stuck?: Inconclusive;
  #stopListening?: () => void;

  constructor(options: AnyTargetOptions, plan: Plan, namespace: Promise<OpenNamespace>) {
    const plain = Object.fromEntries(Object.entries(options).filter(([, value]) => isSendable(value)));
    this.station = this.#start(plain, plan, namespace).catch((error: unknown) => {
      if (!this.#closed) throw error;
      return undefined;
    });
  }

  async #start(options: AnyTargetOptions, plan: Plan, opened: Promise<OpenNamespace>) {
    const [{ namespace }, pulse] = await Promise.all([opened, this.#call<Pulse>('load', options)]);
    if (this.#closed) return undefined;
    this.#stopListening = onPulseLost(pulse, () => {
      this.#stuck = new Inconclusive(spinning());
      void this.#destroy();
    });
    await (this.#opening = this.#call('open', namespace, plan));
    return {
      hunt: (...given) => this.#call('hunt', ...given),
      survey: (...given) => this.#call('survey', ...given),
      explain: (...given) => this.#call('explain', ...given),
      attempt: (...given) => this.#call('attempt', ...given),
    } satisfies Station;
  }

  async #call<Result>(name: Order['name'], ...given: unknown[]): Promise<Result> {
    if (this.#stuck) throw this.#stuck;
    const answer = (await this.#pool.run({ name, given } satisfies Order).catch((error: unknown) => {
      throw this.#stuck ?? new Inconclusive(`A thread of the check ended: ${messageOf(error)}`);
    })) as Answer;
    if ('inconclusive' in answer) throw new Inconclusive(answer.inconclusive);
    if ('usage' in answer) throw new UsageError(answer.usage);
    return answer.value as Result;
  }

  async close(): Promise<void> {
    this.#closed = true;
    // Before it opens its session it holds nothing, and need not be waited for.
    await this.#opening?.then(() => this.#call('close')).catch(() => {});
    await this.#destroy();
  }

  #destroy(): Promise<void> {
    this.#stopListening?.();
    return (this.#destroyed ??= this.#pool.destroy());
  }
}
