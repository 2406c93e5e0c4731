// No operation but `inspect` looks at every job, so a simulation can hold a great many.

import type { Part, Queue, QueuedJob } from 'queuecheck';
import { Heap } from './heap.ts';

/** Hears of each job that is put into the store or taken out. A job that moves is both. */
export type Watcher = (job: QueuedJob, stored: boolean) => void;

interface Timer {
  job: QueuedJob;
  serial: number;
}

const keyOf = ({ payload, attempts }: Pick<QueuedJob, 'payload' | 'attempts'>, reserved: boolean) =>
  `${attempts} ${reserved} ${payload}`;

/** One named queue. */
class Line {
  /** In the order of service, from `#head` on. */
  #ready: QueuedJob[] = [];
  #head = 0;
  /** These are due at some time, and then join the back of the ready ones. */
  readonly #waiting = new Map<string, QueuedJob>();
  /** A timer outlives a job that was forgotten, and is then ignored. */
  readonly #timers = new Heap<Timer>((a, b) => a.job.dueAt - b.job.dueAt || a.serial - b.serial);
  #serial = 0;
  readonly #watch?: Watcher;

  constructor(watch?: Watcher) {
    this.#watch = watch;
  }

  get jobs(): QueuedJob[] {
    return [...this.#ready.slice(this.#head), ...this.#waiting.values()];
  }

  append(job: QueuedJob): void {
    this.#ready.push(job);
    this.#watch?.(job, true);
  }

  /** As in a Redis sorted set, adding an equal job only moves its time. */
  wait(job: QueuedJob): void {
    const key = keyOf(job, job.reserved);
    this.forget(key);
    this.#waiting.set(key, job);
    this.#timers.push({ job, serial: this.#serial++ });
    this.#watch?.(job, true);
  }

  forget(key: string): void {
    const job = this.#waiting.get(key);
    this.#waiting.delete(key);
    if (job) this.#watch?.(job, false);
  }

  /** Delayed jobs that are due join before reservations that have expired. */
  wake(now: number): void {
    const due = this.#timers.takeWhile(({ job }) => job.dueAt <= now).map(({ job }) => job);
    for (const job of due.sort((a, b) => Number(a.reserved) - Number(b.reserved))) {
      const key = keyOf(job, job.reserved);
      if (this.#waiting.get(key) !== job) continue;
      this.forget(key);
      this.append({ ...job, reserved: false });
    }
  }

  shift(): QueuedJob | undefined {
    const job = this.#ready[this.#head];
    if (!job) return undefined;
    if (++this.#head * 2 >= this.#ready.length) {
      this.#ready = this.#ready.slice(this.#head);
      this.#head = 0;
    }
    this.#watch?.(job, false);
    return job;
  }
}

const noLines = () => new Map<string, Line>();

export function watchedMemoryQueue(watch?: Watcher): Part<Queue<undefined>> {
  function lineOf(lines: Map<string, Line>, queue: string): Line {
    if (!lines.has(queue)) lines.set(queue, new Line(watch));
    return lines.get(queue) as Line;
  }

  return {
    store: 'memory',
    open({ memory }) {
      const step = memory(noLines);
      return {
        push: (jobs) =>
          step('push', (lines) => {
            for (const { queue, payload, availableAt, delayed } of jobs) {
              const job = { queue, payload, attempts: 0, reserved: false, dueAt: availableAt };
              if (delayed) lineOf(lines, queue).wait(job);
              else lineOf(lines, queue).append(job);
            }
          }),

        reserve: (queue, now, until) =>
          step('reserve', (lines) => {
            const line = lineOf(lines, queue);
            line.wake(now);
            const job = line.shift();
            if (!job) return undefined;
            const attempts = job.attempts + 1;
            line.wait({ ...job, attempts, reserved: true, dueAt: until });
            return { payload: job.payload, attempts, receipt: undefined };
          }),

        release: ({ queue, payload, attempts }, availableAt) =>
          step('release', (lines) => {
            const line = lineOf(lines, queue);
            line.forget(keyOf({ payload, attempts }, true));
            line.wait({ queue, payload, attempts, reserved: false, dueAt: availableAt });
          }),

        delete: (job) => step('delete', (lines) => lineOf(lines, job.queue).forget(keyOf(job, true))),

        inspect: () => step('inspect', (lines) => [...lines.values()].flatMap(({ jobs }) => jobs)),
      };
    },
  };
}

export const memoryQueue = watchedMemoryQueue();
