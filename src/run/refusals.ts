// `refuse` arms a refusal for an actor's next command, or for the one that would have an effect.
// Only the target knows which command that is, so the run is rehearsed up to the effect, then begun again.

import type { Effect } from './history.ts';

/** For each `refuse ... at` step that has been rehearsed: which of its actor's commands, counted from the step. */
export type Rehearsed = Map<number, number>;

interface Armed {
  step: number;
  actor: string;
  sent: number;
  at?: (effect: Effect) => boolean;
}

export class Refusals {
  readonly #rehearsed: Rehearsed;
  #armed: Armed[] = [];

  constructor(rehearsed: Rehearsed) {
    this.#rehearsed = rehearsed;
  }

  arm(step: number, actor: string, at?: Armed['at']): void {
    this.#armed.push({ step, actor, sent: 0, at });
  }

  readonly shouldRefuse = (actor: string): boolean => {
    const own = this.#armed.filter((armed) => armed.actor === actor);
    for (const armed of own) armed.sent++;
    const due = own.find(({ step, sent, at }) => !at || this.#rehearsed.get(step) === sent);
    if (due) this.#armed = this.#armed.filter((armed) => armed !== due);
    return due !== undefined;
  };

  /** Returns true when a rehearsal has found its command, so that the run must begin again. */
  learn(actor: string, effects: Effect[]): boolean {
    const found = this.#armed.find(
      (armed) =>
        armed.actor === actor && armed.at && !this.#rehearsed.has(armed.step) && effects.some(armed.at),
    );
    if (found) this.#rehearsed.set(found.step, found.sent);
    return found !== undefined;
  }

  neverFired(): number[] {
    return this.#armed.map(({ step }) => step);
  }
}
