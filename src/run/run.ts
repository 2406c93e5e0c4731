// Runs a scenario on a target: its schedule, step by step, and then the drain.

import type { Task } from '../model/observations.ts';
import { jobOf, lockKeyOf, queuesOf, settingsOf } from '../scenario/defaults.ts';
import { plan } from '../scenario/plan.ts';
import type { Scenario, Settings, Step } from '../scenario/types.ts';
import { lockOf } from './catalog.ts';
import { nextDueTime } from './due.ts';
import { type Effect, effectText, type History, OPERATOR } from './history.ts';
import { Refusals, type Rehearsed } from './refusals.ts';
import { Halt, type Move, Scheduler, type SchedulerOptions } from './scheduler.ts';
import type { Session } from './target.ts';

export interface RunOptions extends SchedulerOptions {
  /**
   * End the run when a second actor blocks. Postgres wakes two waiters in an order that cannot be
   * controlled, and the same outcomes are reached by holding the second one back.
   */
  repeatable?: boolean;
}

class BeginAgain extends Error {}

export async function runScenario(
  scenario: Scenario,
  session: Session,
  options: RunOptions = {},
): Promise<History> {
  const rehearsed: Rehearsed = new Map();
  for (;;) {
    try {
      return await new Run(scenario, session, options, rehearsed).perform();
    } catch (error) {
      if (!(error instanceof BeginAgain)) throw error;
    }
  }
}

export function actorsOf(scenario: Scenario): { requests: string[]; workers: string[] } {
  return {
    requests: scenario.requests.map((_, index) => `r${index + 1}`),
    workers: Array.from({ length: settingsOf(scenario).workers }, (_, index) => `w${index + 1}`),
  };
}

/** Whoever frees a lock frees it for all its twins, so `unlock` goes by the key. */
export function effectMatcher(scenario: Scenario, text: string): (effect: Effect) => boolean {
  if (!text.startsWith('unlock ')) return (effect) => effectText(effect) === text;
  const key = lockKeyOf(jobOf(scenario, text.slice('unlock '.length)));
  return (effect) => effect.kind === 'unlock' && effect.lockKey === key;
}

class Run {
  readonly #scenario: Scenario;
  readonly #settings: Settings;
  readonly #options: RunOptions;
  readonly #scheduler: Scheduler;
  readonly #refusals: Refusals;
  readonly #requests: string[];
  readonly #workers: string[];
  /** The first worker of each pool, which is w1 alone unless workers have queue lists of their own. */
  readonly #pollers: string[];
  readonly #begun = new Set<string>();

  constructor(scenario: Scenario, session: Session, options: RunOptions, rehearsed: Rehearsed) {
    this.#scenario = scenario;
    this.#settings = settingsOf(scenario);
    this.#options = options;
    this.#refusals = new Refusals(rehearsed);
    this.#scheduler = new Scheduler(scenario, session, options);
    this.#scheduler.shouldRefuse = this.#refusals.shouldRefuse;
    ({ requests: this.#requests, workers: this.#workers } = actorsOf(scenario));
    const queuesOfEach = this.#workers.map((worker) => queuesOf(this.#settings, worker));
    this.#pollers = this.#workers.filter((_, index) => queuesOfEach[index] !== queuesOfEach[index - 1]);
  }

  async perform(): Promise<History> {
    const { events } = this.#scheduler;
    const history: History = { settings: this.#settings, events, stepEnds: [], unmet: [] };
    try {
      await this.#scheduler.run(this.#settings, async () => {
        for (const [index, step] of (this.#scenario.schedule ?? []).entries()) {
          if (!(await this.#step(step, index))) history.unmet.push(index);
          history.stepEnds.push(events.length);
        }
        await this.#drain();
        history.unmet.push(...this.#refusals.neverFired());
        await this.#outliveLocks();
      });
    } catch (error) {
      if (!(error instanceof Halt)) throw error;
    }
    return history;
  }

  /** Returns whether the step came to what it names. */
  async #step(step: Step, index: number): Promise<boolean> {
    if (step === 'drain') await this.#drain();
    else if ('run' in step) {
      if (step.until !== undefined)
        return this.#runUntil(step.run, effectMatcher(this.#scenario, step.until));
      await this.#runOn(step.run, step.steps);
    } else if ('crash' in step) {
      const unstarted = this.#requests.includes(step.crash) && !this.#begun.has(step.crash);
      this.#begun.add(step.crash);
      return (await this.#scheduler.crash(step.crash)) || unstarted;
    } else if ('drop' in step) return this.#scheduler.drop(step.drop);
    else if ('refuse' in step) {
      this.#refusals.arm(
        index,
        step.refuse,
        step.at === undefined ? undefined : effectMatcher(this.#scenario, step.at),
      );
    } else if ('advance' in step) await this.#scheduler.advance(step.advance);
    else {
      await this.#runOn(OPERATOR);
      const task: Task =
        'retry' in step || 'flush' in step
          ? { kind: 'retry' in step ? 'retry' : 'flush' }
          : { kind: 'request', actions: plan(this.#scenario, [step], `${OPERATOR}${index}`) };
      if (this.#scheduler.isBusy(OPERATOR)) return false;
      await this.#scheduler.start(OPERATOR, task);
      await this.#runOn(OPERATOR);
    }
    return true;
  }

  /** Gives an idle actor its next task. A request has only one. */
  async #wake(actor: string): Promise<void> {
    if (this.#scheduler.isBusy(actor)) return;
    if (this.#workers.includes(actor))
      return this.#scheduler.start(actor, { kind: 'poll', queues: queuesOf(this.#settings, actor) });
    const statements = this.#scenario.requests[this.#requests.indexOf(actor)];
    if (!statements || this.#begun.has(actor)) return;
    this.#begun.add(actor);
    await this.#scheduler.start(actor, { kind: 'request', actions: plan(this.#scenario, statements, actor) });
  }

  async #move(actor: string): Promise<Move> {
    const move = await this.#scheduler.move(actor);
    if (this.#refusals.learn(actor, move.effects)) throw new BeginAgain();
    if (move.stop === 'blocked' && this.#options.repeatable && this.#scheduler.blockedActors().length > 1) {
      this.#checkForCycle();
      throw new Halt();
    }
    return move;
  }

  /** To the end of the actor's task, or through so many commands. */
  async #runOn(actor: string, commands = Infinity): Promise<void> {
    await this.#wake(actor);
    for (let left = commands; left > 0; ) {
      const { stop } = await this.#move(actor);
      if (stop === 'done' || stop === 'blocked') return;
      if (stop === 'command') left--;
    }
  }

  /** A worker goes on to further jobs, until a poll brings nothing. */
  async #runUntil(actor: string, matches: (effect: Effect) => boolean): Promise<boolean> {
    for (;;) {
      const wasBusy = this.#scheduler.isBusy(actor);
      const from = this.#scheduler.events.length;
      await this.#wake(actor);
      for (let stop = ''; stop !== 'done'; ) {
        const move = await this.#move(actor);
        if (move.stop === 'blocked' || move.effects.some(matches)) return true;
        stop = move.stop;
      }
      if (!this.#workers.includes(actor) || !(wasBusy || this.#gotWorkSince(from))) return false;
    }
  }

  /** A poll that met a fault says nothing about the queue, so it counts as work. */
  #gotWorkSince(from: number): boolean {
    return this.#scheduler.events
      .slice(from)
      .some((event) => event.type === 'mark' || (event.type === 'done' && event.exits));
  }

  #unfinished(): string[] {
    return [...this.#requests, ...this.#workers, OPERATOR].filter(
      (actor) => this.#scheduler.isBusy(actor) || (this.#requests.includes(actor) && !this.#begun.has(actor)),
    );
  }

  /** When every busy actor is blocked, they can only be waiting for each other. */
  #checkForCycle(): void {
    const blocked = this.#scheduler.blockedActors();
    const [first] = blocked;
    if (
      first &&
      this.#unfinished().every((actor) => blocked.includes(actor) || !this.#scheduler.isBusy(actor))
    ) {
      this.#scheduler.halt(first, `deadlock: ${blocked.join(' and ')} can never get the locks they wait for`);
    }
  }

  async #pollForWork(): Promise<boolean> {
    for (const worker of this.#pollers) {
      const from = this.#scheduler.events.length;
      await this.#runOn(worker);
      if (this.#scheduler.isBusy(worker) || this.#gotWorkSince(from)) return true;
    }
    return false;
  }

  async #drain(): Promise<void> {
    const scheduler = this.#scheduler;
    for (;;) {
      for (const actor of this.#unfinished()) await this.#runOn(actor);
      this.#checkForCycle();
      const waking = scheduler.nextWaking();
      if (waking !== undefined) await scheduler.advance(waking - scheduler.now);
      if (this.#unfinished().length > 0 || (await this.#pollForWork())) continue;

      const polled = this.#pollers.flatMap((worker) => queuesOf(this.#settings, worker));
      const due = nextDueTime(scheduler, { ...this.#settings, queues: polled });
      if (due === undefined) return;
      if (due <= scheduler.now) scheduler.halt('w1', 'a job is due, but a poll does not bring it');
      await scheduler.advance(due - scheduler.now);
    }
  }

  /** Whether a lock would ever expire is seen by waiting for it. */
  async #outliveLocks(): Promise<void> {
    const { events, snapshot, catalog } = this.#scheduler;
    events.push({ type: 'settled', snapshot, probe: await this.#scheduler.probe() });
    if (snapshot.locks.length === 0) return;
    const longest = [...catalog.jobs.keys()].reduce(
      (most, job) => Math.max(most, lockOf(catalog, job)?.seconds ?? 0),
      0,
    );
    if (longest > 0) await this.#scheduler.advance(longest);
  }
}
