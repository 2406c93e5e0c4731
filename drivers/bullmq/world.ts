// What the actors of one run share: the clock, ids, and the parents of batches, which no snapshot shows.

import { EPOCH, type Gate, type Mark, type Settings, type Snapshot } from 'queuecheck';
import { jobIds } from './flows.ts';
import type { StateReader } from './state.ts';

type Callback = Mark & { mark: 'callback' };

export class World {
  readonly settings: Settings;
  readonly nextId = jobIds();
  readonly busy = new Set<object>();
  readonly #gate: Gate;
  readonly #read: StateReader;
  /** The plan's id by the stored one. They are kept here, as a flush may remove them. */
  readonly #failedParents = new Map<string, string>();
  readonly #fired = new Set<string>();
  readonly #everQueued = new Set<string>();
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
    for (const { of, batch } of failedParents) this.#failedParents.set(batch, of);
    const onlyParents = snapshot.jobs.length === 0 && activeParents.length > 0;
    this.#parentDueAt = onlyParents ? Math.min(...activeParents.map(({ dueAt }) => dueAt)) : undefined;
    // Old versions fail the later links of a chain where they wait, so those never reached the queue.
    for (const { copy } of snapshot.jobs) this.#everQueued.add(copy);
    return { ...snapshot, failed: snapshot.failed.filter(({ copy }) => this.#everQueued.has(copy)) };
  }

  noteFired({ kind, batch }: Callback): void {
    this.#fired.add(`${kind} ${batch}`);
  }

  /** What a listener for failed parents has yet to fire. It repeats nothing, so a repeat is BullMQ's own. */
  *owedCallbacks(): Iterable<Callback> {
    for (const [batch, of] of this.#failedParents) {
      for (const kind of ['catch', 'finally'] as const) {
        if (!this.#fired.has(`${kind} ${batch}`)) yield { mark: 'callback', kind, of, batch };
      }
    }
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
