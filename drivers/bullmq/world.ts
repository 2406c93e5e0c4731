// What the actors of one run share: the clock, ids, and the parents of batches, which no snapshot shows.

import { EPOCH, type Gate, type Mark, type Settings, type Snapshot } from 'queuecheck';
import { jobIds } from './flows.ts';
import type { StateReader } from './state.ts';

export class World {
  readonly settings: Settings;
  readonly nextId = jobIds();
  readonly busy = new Set<object>();
  /** The callbacks of parents that have failed. A worker with nothing to do fires them, as a listener would. */
  readonly owed: Mark[] = [];
  readonly #gate: Gate;
  readonly #read: StateReader;
  readonly #failedParents = new Set<string>();
  #now = EPOCH;
  /** Seconds that have passed for BullMQ and Redis, and not for the scheduler. */
  #skipped = 0;
  /** When a parent can be reclaimed, if there is nothing else to wait for. */
  #parentDueAt?: number;

  constructor(settings: Settings, gate: Gate, read: StateReader) {
    this.settings = settings;
    this.#gate = gate;
    this.#read = read;
  }

  get milliseconds(): number {
    return (this.#now + this.#skipped) * 1000;
  }

  setClock(now: number): Promise<void> {
    this.#now = now;
    return this.#gate.setClock(now + this.#skipped);
  }

  async inspect(): Promise<Snapshot> {
    const { snapshot, activeParents, failedParents } = await this.#read(this.#now, this.#skipped);
    for (const { of, batch } of failedParents.filter((parent) => !this.#failedParents.has(parent.batch))) {
      this.#failedParents.add(batch);
      for (const kind of ['catch', 'finally'] as const) this.owed.push({ mark: 'callback', kind, of, batch });
    }
    const onlyParents = snapshot.jobs.length === 0 && activeParents.length > 0;
    this.#parentDueAt = onlyParents ? Math.min(...activeParents.map(({ dueAt }) => dueAt)) : undefined;
    return snapshot;
  }

  /**
   * The drain jumps the clock only for jobs that it can see. So when all that is left is a parent
   * whose worker is gone, the poll makes that jump. Returns whether it did.
   */
  async waitForStalledParent(): Promise<boolean> {
    if (this.#parentDueAt === undefined || this.busy.size > 1) return false;
    this.#skipped += this.#parentDueAt - this.#now;
    await this.setClock(this.#now);
    return true;
  }
}
