// Workers at work. Each is held where its handler's statements end, until the job's duration has passed.

import { setImmediate } from 'node:timers/promises';
import { Inconclusive } from '../errors.ts';
import type { Task } from '../model/observations.ts';
import { OPERATOR } from '../run/history.ts';
import { actorsOf } from '../run/run.ts';
import { Halt, Scheduler } from '../run/scheduler.ts';
import type { Session } from '../run/target.ts';
import { jobOf, queuesOf, settingsOf } from '../scenario/defaults.ts';
import { plan } from '../scenario/plan.ts';
import type { Scenario, Settings, Step } from '../scenario/types.ts';
import { jobsIn, statementsOf } from '../scenario/walk.ts';
import { blind, type Feed } from './feed.ts';
import { Meter } from './meter.ts';

export interface ShiftOptions {
  /** What ends a job that runs for ever. */
  maxPolls?: number;
  signal?: AbortSignal;
}

const POLLS = { atLeast: 100_000, forEachJob: 100 };
/** Without a server nothing else yields to the event loop, and signals would go unheard. */
const TASKS_BETWEEN_BREATHS = 2000;

export function durationOf(scenario: Scenario, job: string): number {
  return jobOf(scenario, job).duration ?? scenario.settings?.duration ?? 0;
}

function pollsFor(scenario: Scenario): number {
  const jobs = statementsOf(scenario).map(
    ({ statement }) => (statement.times ?? 1) * jobsIn([statement]).length,
  );
  return POLLS.atLeast + POLLS.forEachJob * jobs.reduce((a, b) => a + b, 0);
}

/** The steps that mean something when all workers run all the time. */
export function isSimulated(step: Step): boolean {
  if (step === 'drain') return true;
  if ('run' in step) return step.run.startsWith('r') && step.until === undefined && step.steps === undefined;
  if ('crash' in step) return step.crash.startsWith('w');
  return 'advance' in step || 'retry' in step || 'flush' in step;
}

export class Shift {
  readonly meter: Meter;
  readonly scheduler: Scheduler;
  commands = 0;

  readonly #scenario: Scenario;
  readonly #settings: Settings;
  readonly #session: Session;
  readonly #feed: Feed;
  readonly #signal?: AbortSignal;
  readonly #workers: { name: string; queues: string[]; line: string }[];
  readonly #unstarted: Map<string, Scenario['requests'][number]>;
  /** When each busy worker's job ends, in the order in which they began. */
  readonly #busyUntil = new Map<string, number>();
  #tasks = 0;

  constructor(
    scenario: Scenario,
    session: Session,
    feed: Feed,
    { maxPolls = pollsFor(scenario), signal }: ShiftOptions,
  ) {
    this.#scenario = scenario;
    this.#settings = settingsOf(scenario);
    this.#session = session;
    this.#feed = feed;
    this.#signal = signal;
    this.scheduler = new Scheduler(scenario, blind(session), { maxTasks: maxPolls });
    this.meter = new Meter(this.scheduler.catalog);
    const { workers, requests } = actorsOf(scenario);
    this.#workers = workers.map((name) => {
      const queues = queuesOf(this.#settings, name);
      return { name, queues, line: queues.join() };
    });
    this.#unstarted = new Map(requests.map((name, index) => [name, scenario.requests[index] ?? []]));
  }

  /** Requests that the schedule does not name arrive at the start. */
  async perform(): Promise<void> {
    const { schedule = [] } = this.#scenario;
    const later = new Set(
      schedule.flatMap((step) => (typeof step === 'object' && 'run' in step ? step.run : [])),
    );
    try {
      await this.scheduler.run(this.#settings, async () => {
        for (const name of this.#unstarted.keys()) if (!later.has(name)) await this.#request(name);
        for (const step of schedule) await this.#step(step);
        await this.#work(Infinity);
      });
    } catch (error) {
      const last = this.scheduler.events.at(-1);
      if (error instanceof Halt && last?.type === 'defect')
        throw new Inconclusive(`${last.actor}: ${last.message}`);
      throw error;
    }
  }

  async #step(step: Step): Promise<void> {
    if (step === 'drain') await this.#work(Infinity);
    else if ('advance' in step) await this.#work(this.scheduler.now + step.advance);
    else if ('run' in step) await this.#request(step.run);
    else if ('crash' in step) {
      this.#busyUntil.delete(step.crash);
      await this.scheduler.crash(step.crash);
    } else await this.#do(OPERATOR, { kind: 'retry' in step ? 'retry' : 'flush' });
  }

  async #request(name: string): Promise<void> {
    const statements = this.#unstarted.get(name);
    this.#unstarted.delete(name);
    if (statements)
      await this.#do(name, { kind: 'request', actions: plan(this.#scenario, statements, name) });
  }

  /** Until `end`, or without one until nothing is left to do. At each time, jobs end before others are taken. */
  async #work(end: number): Promise<void> {
    const { scheduler, meter } = this;
    for (;;) {
      const ending = [...this.#busyUntil].filter(([, until]) => until <= scheduler.now);
      for (const [name] of ending) await this.#goOn(name);
      await this.#pollIdle();
      meter.sample(scheduler.now);
      const due = meter.nextDue(scheduler.now) ?? Infinity;
      const next = Math.min(due, ...this.#busyUntil.values());
      const until = Math.min(next, end);
      if (until === Infinity || (scheduler.now >= end && next > end)) return;
      if (until > scheduler.now) await scheduler.advance(until - scheduler.now);
    }
  }

  /** A poll that brings nothing speaks for all workers with the same queues, until another does some work. */
  async #pollIdle(): Promise<void> {
    for (let worked = true; worked; ) {
      worked = false;
      const empty = new Set<string>();
      for (const { name, queues, line } of this.#workers) {
        if (this.#busyUntil.has(name) || empty.has(line)) continue;
        if (await this.#do(name, { kind: 'poll', queues })) worked = true;
        else empty.add(line);
      }
    }
  }

  async #do(actor: string, task: Task): Promise<boolean> {
    if (++this.#tasks % TASKS_BETWEEN_BREATHS === 0) await setImmediate();
    if (this.#signal?.aborted) throw new Inconclusive('The simulation was interrupted.');
    await this.scheduler.start(actor, task);
    return this.#goOn(actor);
  }

  /** To the end of the actor's task, or to where its job takes time. Returns whether it met any job. */
  async #goOn(actor: string): Promise<boolean> {
    const { scheduler, meter } = this;
    this.#busyUntil.delete(actor);
    let worked = false;
    for (;;) {
      const { stop } = await scheduler.move(actor);
      if (stop === 'blocked') scheduler.halt(actor, 'it waits for a row lock that a running job holds');
      for (const event of scheduler.events.splice(0)) {
        if (event.type !== 'mark') continue;
        worked = true;
        meter.seeMark(event.mark, scheduler.now);
        const link = event.mark.mark === 'ran' ? scheduler.catalog.jobs.get(event.mark.job)?.link : undefined;
        if (actor.startsWith('w') && link?.kind === 'job')
          this.#busyUntil.set(actor, scheduler.now + durationOf(this.#scenario, link.name));
      }
      if (stop === 'command') {
        this.commands++;
        meter.seeChanges(await this.#feed.changes(this.#session), scheduler.now);
      }
      if (stop === 'done' || this.#busyUntil.has(actor)) return worked;
    }
  }
}
