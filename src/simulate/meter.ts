// Keeps the figures of a simulation as it goes, so that no history has to be kept.

import { Heap } from '../../drivers/memory/heap.ts';
import { EPOCH } from '../gate/command.ts';
import type { Mark } from '../model/observations.ts';
import { type Catalog, nameOf } from '../run/catalog.ts';
import type { Change } from './feed.ts';
import { type Load, payloadLoads } from './payload.ts';

/** The state once all that happens at one time has happened. */
export interface Sample {
  /** Seconds since the start. */
  time: number;
  /** Jobs in the queues that no worker holds, delayed ones too. */
  queued: number;
  /** Jobs inside the payloads of other jobs. */
  hidden: number;
  /** Chains that have finished by now. */
  finished: number;
}

export class Meter {
  /** When each chain finished, in seconds since the start, earliest first. */
  readonly finishes = new Map<string, number>();
  readonly caught = new Set<string>();
  /** By the name of the job: from when it could first be taken until it was. */
  readonly waits = new Map<string, number[]>();
  readonly samples: Sample[] = [];
  readonly bytes = { written: 0, largestPayload: 0 };
  runs = 0;
  /** Jobs that were taken again because their reservation ran out. */
  expired = 0;
  queued = 0;

  #hidden = 0;
  readonly #catalog: Catalog;
  readonly #loadOf: (job: string) => Load;
  /** For each payload, when it can be taken next, and whether that is when a reservation ends. */
  readonly #turns = new Map<string, { from: number; reserved: boolean }>();
  readonly #dueTimes = new Heap<number>((a, b) => a - b);
  readonly #dueCounts = new Map<number, number>();

  constructor(catalog: Catalog) {
    this.#catalog = catalog;
    this.#loadOf = payloadLoads(catalog);
  }

  /** The changes that one command made. */
  seeChanges(changes: Change[], now: number): void {
    // A job that has come due moves to the ready ones. It is not written anew, and its wait goes on.
    const cameDue = new Set<string>();
    for (const {
      job: { job, copy, place },
      stored,
    } of changes) {
      const sign = stored ? 1 : -1;
      const load = this.#loadOf(job);
      this.#hidden += sign * load.hidden;
      if (!place.reserved) this.queued += sign;
      if (place.dueAt > now) this.#countDue(place.dueAt, sign);
      if (!stored) {
        if (place.dueAt <= now) cameDue.add(copy);
        continue;
      }
      if (place.reserved) this.#noteTaken(job, copy, now);
      else if (cameDue.has(copy)) continue;
      else this.#noteWritten(load);
      this.#turns.set(copy, { from: Math.max(now, place.dueAt), reserved: place.reserved });
    }
  }

  seeMark(mark: Mark, now: number): void {
    if (mark.mark === 'start') this.runs++;
    if (mark.mark === 'skipped' || (mark.mark === 'end' && mark.outcome === 'ok'))
      this.#noteStepDone(mark.job, 'job', now);
    if (mark.mark !== 'callback') return;
    if (mark.kind === 'then') this.#noteStepDone(mark.of, 'batch', now);
    if (mark.kind === 'catch' && this.#catalog.chains.has(mark.of)) this.caught.add(mark.of);
  }

  /** The next time at which a stored job comes due, if any does. */
  nextDue(now: number): number | undefined {
    const over = this.#dueTimes.takeWhile((time) => time <= now || this.#dueCounts.get(time) === 0);
    for (const time of over) this.#dueCounts.delete(time);
    return this.#dueTimes.top;
  }

  sample(now: number): void {
    const time = now - EPOCH;
    if (this.samples.at(-1)?.time === time) this.samples.pop();
    this.samples.push({ time, queued: this.queued, hidden: this.#hidden, finished: this.finishes.size });
  }

  #countDue(time: number, sign: number): void {
    if (!this.#dueCounts.has(time)) this.#dueTimes.push(time);
    this.#dueCounts.set(time, (this.#dueCounts.get(time) ?? 0) + sign);
  }

  #noteWritten({ bytes }: Load): void {
    this.bytes.written += bytes;
    this.bytes.largestPayload = Math.max(this.bytes.largestPayload, bytes);
  }

  #noteTaken(job: string, copy: string, now: number): void {
    const { from = now, reserved = false } = this.#turns.get(copy) ?? {};
    if (reserved) this.expired++;
    const name = nameOf(this.#catalog, job);
    if (!this.waits.has(name)) this.waits.set(name, []);
    this.waits.get(name)?.push(now - from);
  }

  /** A batch step is done when its `then` fires, not when the job that dispatches it returns. */
  #noteStepDone(id: string, kind: 'job' | 'batch', now: number): void {
    const chain = this.#catalog.jobs.get(id)?.chain;
    const last = chain?.links.at(-1);
    if (!chain || last?.id !== id || last.kind !== kind || this.finishes.has(chain.id)) return;
    this.finishes.set(chain.id, now - EPOCH);
  }
}
