// Moves one actor at a time, by one command or one mark, and writes down what it sees.

import isEqual from 'fast-deep-equal';
import { type Command, EPOCH } from '../gate/command.ts';
import { EMPTY_SNAPSHOT, type Snapshot, type Task } from '../model/observations.ts';
import type { Scenario, Settings } from '../scenario/types.ts';
import { type Awaiting, watched } from '../supervise/watch.ts';
import { emptyCatalog, register } from './catalog.ts';
import { type Focus, markEffects, stateEffects } from './effects.ts';
import type { Effect, Event } from './history.ts';
import { Inbox } from './inbox.ts';
import { limitCommands, limitNestedJobs, limitStoredJobs, limitTasks } from './limits.ts';
import type { ActorProcess, Message, Session } from './target.ts';
import { noteMark } from './work.ts';

export interface SchedulerOptions {
  /** Keep the text of each command. */
  describe?: boolean;
  /** The most tasks in one run, which is what ends a job that dispatches itself for ever. */
  maxTasks?: number;
}

interface Work extends Focus {
  faulted: boolean;
  commands: number;
  jobs: number;
  /** The command whose reply is being kept. */
  kept?: Command;
  blocked?: Command;
  /** Lets it go on from a mark. */
  resume?: () => void;
  wakesAt?: number;
}

interface Actor {
  name: string;
  inbox: Inbox;
  process: ActorProcess;
  work?: Work;
}

export interface Move {
  stop: 'command' | 'mark' | 'blocked' | 'done';
  effects: Effect[];
}

/** Thrown to end a run early. Its history so far is still good. */
export class Halt extends Error {}

export class Scheduler {
  readonly events: Event[] = [];
  readonly catalog = emptyCatalog();
  snapshot: Snapshot = EMPTY_SNAPSHOT;
  now = EPOCH;
  /** Asked before each command. */
  shouldRefuse: (actor: string) => boolean = () => false;

  readonly #actors = new Map<string, Actor>();
  readonly #runsOf = new Map<string, number>();
  readonly #scenario: Scenario;
  readonly #session: Session;
  readonly #options: SchedulerOptions;
  #tasks = 0;
  #abort?: Error;
  #awaiting: Awaiting = () => {};

  constructor(scenario: Scenario, session: Session, options: SchedulerOptions) {
    this.#scenario = scenario;
    this.#session = session;
    this.#options = options;
  }

  /** Begins a run, does `work` under the time limit for a step, and ends the actors however that goes. */
  async run(settings: Settings, work: () => Promise<void>): Promise<void> {
    try {
      await watched('The target did not begin a run', async (awaiting) => {
        this.#awaiting = awaiting;
        await this.#session.begin(settings);
        // An abort outweighs what it led to, and counts even if its actor never moved again.
        await work().finally(() => this.#throwAbort());
      });
    } finally {
      await this.close();
    }
  }

  #throwAbort(): void {
    if (this.#abort) throw this.#abort;
  }

  probe(): Promise<unknown> | undefined {
    this.#awaiting('The probe did not return');
    return this.#session.probe?.();
  }

  isBusy(name: string): boolean {
    return this.#actors.get(name)?.work !== undefined;
  }

  blockedActors(): string[] {
    return [...this.#actors.values()].filter(({ work }) => work?.blocked).map(({ name }) => name);
  }

  /** When the first of the sleeping actors wakes. */
  nextWaking(): number | undefined {
    const times = [...this.#actors.values()].flatMap(({ work }) =>
      work && this.#isAsleep(work) ? (work.wakesAt ?? []) : [],
    );
    return times.length > 0 ? Math.min(...times) : undefined;
  }

  #isAsleep({ wakesAt = 0 }: Work): boolean {
    return wakesAt > this.now;
  }

  async start(name: string, task: Task): Promise<void> {
    limitTasks(++this.#tasks, this.#options.maxTasks);
    let actor = this.#actors.get(name);
    if (!actor) {
      const inbox = new Inbox(name);
      this.#awaiting(`${name} did not start`);
      const process = await this.#session.spawn((message) => {
        if (message.type === 'abort') this.#abort ??= message.error;
        inbox.put(message);
      });
      actor = { name, inbox, process };
      this.#actors.set(name, actor);
    }
    if (task.kind === 'request') register(this.catalog, task.actions);
    this.events.push({ type: 'task', actor: name, task });
    const { process } = actor;
    actor.work = { faulted: false, commands: 0, jobs: 0, locking: [], resume: () => process.start(task) };
  }

  /** Lets a busy actor run up to its next command, which is then sent, or its next effect, or its end. */
  async move(name: string): Promise<Move> {
    const actor = this.#actors.get(name);
    const work = actor?.work;
    if (!actor || !work) return { stop: 'done', effects: [] };
    if (work.blocked || this.#isAsleep(work)) return { stop: 'blocked', effects: [] };
    const { kept, resume } = work;
    work.kept = work.resume = undefined;
    kept?.deliver();
    resume?.();

    for (;;) {
      this.#awaiting(actor.inbox.silence);
      const message = await actor.inbox.next();
      if (message.type === 'abort') throw message.error;
      if (message.type === 'defect') this.halt(name, message.message);
      if (message.type === 'command') return this.#send(name, work, message.command);
      if (message.type === 'done') return this.#finish(actor, work, message);
      const effects = this.#takeMark(name, work, message);
      if (effects.length > 0) return { stop: 'mark', effects };
      if (this.#isAsleep(work)) return { stop: 'blocked', effects };
    }
  }

  /** Returns whether the actor was in the middle of something. */
  async crash(name: string): Promise<boolean> {
    const busy = this.isBusy(name);
    this.events.push({ type: 'crash', actor: name });
    await this.#kill(name);
    return busy;
  }

  /** Returns whether there was a reply to lose. */
  async drop(name: string): Promise<boolean> {
    const { work, inbox } = this.#actors.get(name) ?? {};
    const kept = work?.kept;
    if (!work || !kept) return false;
    work.kept = undefined;
    work.faulted = true;
    this.events.push({ type: 'drop', actor: name });
    await kept.drop();
    // The actor hears of it at once. It must be held again before the clock can move.
    await inbox?.peek();
    await this.#settle(name, false);
    return true;
  }

  async advance(seconds: number): Promise<void> {
    this.now += seconds;
    this.#awaiting('The clock was not set');
    await this.#session.setClock(this.now);
    this.snapshot = await this.#inspect();
    this.events.push({ type: 'advance', seconds, now: this.now, snapshot: this.snapshot });
  }

  halt(actor: string, message: string): never {
    this.events.push({ type: 'defect', actor, message });
    throw new Halt();
  }

  async close(): Promise<void> {
    for (const { process, work } of this.#actors.values()) {
      await (work ? process.kill() : process.release());
    }
  }

  #inspect(changed?: Command['server']): Promise<Snapshot> {
    this.#awaiting('inspect did not return the stored state');
    return this.#session.inspect(changed);
  }

  #takeMark(name: string, work: Work, message: Message & { type: 'mark' }): Effect[] {
    const { mark } = message;
    if (mark.mark === 'start') limitNestedJobs(name, ++work.jobs);
    const script = noteMark(this.#scenario, { catalog: this.catalog, runsOf: this.#runsOf }, work, mark);
    const effects = markEffects(this.catalog, mark, this.snapshot);
    this.events.push({ type: 'mark', actor: name, mark, script, effects });
    if (script?.slept) {
      work.wakesAt = this.now + script.slept;
      this.events.push({ type: 'command', actor: name, result: 'blocked', asleep: script.slept });
    }
    if (effects.length > 0 || script?.slept) work.resume = () => message.answer(script);
    else message.answer(script);
    return effects;
  }

  async #send(name: string, work: Work, command: Command): Promise<Move> {
    limitCommands(name, ++work.commands, command);
    this.#awaiting('A server did not answer a command');
    const refused = this.shouldRefuse(name);
    work.faulted ||= refused;
    const passage = refused ? await command.refuse() : await command.pass();
    const result = refused ? 'refused' : passage === 'blocked' ? 'blocked' : 'applied';
    this.events.push({
      type: 'command',
      actor: name,
      result,
      text: this.#options.describe ? command.text() : undefined,
    });
    if (passage === 'blocked') {
      work.blocked = command;
      return { stop: 'blocked', effects: [] };
    }
    work.kept = command;
    return {
      stop: 'command',
      effects: await this.#settle(name, passage === 'applied' && command.server, work),
    };
  }

  async #finish(
    actor: Actor,
    work: Work,
    { threw, error, exits: timedOut = false }: Message & { type: 'done' },
  ): Promise<Move> {
    // A fault can leave a process wedged inside a transaction, so it ends as `queue:work --once` would.
    const exits = work.faulted || timedOut;
    actor.work = undefined;
    this.events.push({ type: 'done', actor: actor.name, threw, exits, error });
    if (exits) await this.#kill(actor.name);
    return { stop: 'done', effects: [] };
  }

  async #kill(name: string): Promise<void> {
    const actor = this.#actors.get(name);
    this.#actors.delete(name);
    this.#awaiting('An actor did not end when it was killed');
    await actor?.process.kill();
    await this.#settle(name, false);
  }

  /** Sees which blocked commands have gone through, and what has changed. */
  async #settle(
    name: string,
    changed: Command['server'] | false,
    focus: Focus = { locking: [] },
  ): Promise<Effect[]> {
    const also: string[] = [];
    for (let progress = true; progress; ) {
      progress = false;
      for (const { name: actor, work } of this.#actors.values()) {
        if (!work?.blocked || (await work.blocked.pass()) === 'blocked') continue;
        work.kept = work.blocked;
        work.blocked = undefined;
        this.events.push({ type: 'command', actor, result: 'resumed' });
        also.push(actor);
        progress = true;
      }
    }
    if (!changed && also.length === 0) return [];

    const before = this.snapshot;
    const snapshot = await this.#inspect(changed && also.length === 0 ? changed : undefined);
    if (isEqual(before, snapshot)) return [];
    limitStoredJobs(snapshot.jobs.length);
    this.snapshot = snapshot;
    const effects = stateEffects(this.catalog, before, snapshot, focus);
    this.events.push({ type: 'state', actor: name, also, snapshot, effects });
    return effects;
  }
}
