// The next world in the making. It takes the moves that the Scheduler takes on the model, but on a
// copy, so that the search can branch where a run cannot.

import isEqual from 'fast-deep-equal';
import { judgeOf, type Violation } from '../../properties/guarantees.ts';
import type { Mark, Task } from '../model/observations.ts';
import type { Request } from '../model/operations.ts';
import { answer, dropped, killed, refused, requestOf, type State, stepsFrom } from '../model/state.ts';
import { snapshotOf } from '../model/store/apply.ts';
import type { Store } from '../model/store/tables.ts';
import { lockOf, nameOf } from '../run/catalog.ts';
import { type Focus, markEffects, stateEffects } from '../run/effects.ts';
import type { Effect, Event } from '../run/history.ts';
import { limitNestedJobs } from '../run/limits.ts';
import { noteMark } from '../run/work.ts';
import { isPrivateCommand, isPrivateMark } from './independence.ts';
import {
  copyCatalog,
  copyFacts,
  isWorker,
  type Move,
  queuesPolledBy,
  type Space,
  type Turn,
  type Work,
  type World,
} from './world.ts';

/** What a search has come across, on any path. */
export interface Notes {
  tested: Set<string>;
  /** The model had more than one correct answer, and only the usual one was followed. */
  ties: boolean;
}

export interface TurnOptions {
  /** Refuse its command, which would have had these effects. */
  refuse?: Effect[];
  /** Make the handler that starts throw after its work. */
  throws?: boolean;
}

function sameTables(a: Store, b: Store): boolean {
  return (
    a === b || (Object.keys(a) as (keyof Store)[]).every((part) => part === 'open' || a[part] === b[part])
  );
}

export class Draft {
  readonly world: World;
  readonly violations: Violation[] = [];
  /** It commutes with every move of every other actor, but for what it `watches`. */
  isPrivate = true;
  /** It does not commute with a jump of the `clock`, or with a move after which a job in this place is due. */
  watches = new Set<'clock' | 'delayed' | 'reserved'>();
  /** It ends the actor's task, and would otherwise be private. */
  endsPrivately = false;
  hasMarks = false;
  /** A handler has started that is set to succeed. */
  couldThrow = false;
  /** It made a reservation that had already run out, by a reading of the clock from before a jump. */
  overslept = false;
  /** It ends a poll that might as well not have happened. */
  isIdle = false;
  /** Its poll has found the last of its queues empty, so it is bound to end as an idle one. */
  foundNothing = false;

  readonly #space: Space;
  readonly #notes: Notes;
  #judge?: ReturnType<typeof judgeOf>;

  constructor(space: Space, notes: Notes, from: World, faults = 0) {
    this.#space = space;
    this.#notes = notes;
    this.world = { ...from, working: new Map(from.working), faults: from.faults + faults };
  }

  record(move: Move): this {
    const before = this.world.trail;
    this.world.trail = { move, before, length: (before?.length ?? 0) + 1 };
    return this;
  }

  start(actor: string, task: Task): void {
    const { world } = this;
    this.#see({ type: 'task', actor, task });
    world.state = answer(world.state, actor, task);
    world.unbegun = world.unbegun.filter((name) => name !== actor);
    const quiet = isWorker(actor);
    world.working.set(actor, { locking: [], faulted: false, blocked: false, kept: false, quiet });
  }

  /** Up to the actor's next command, which is then sent, or its next effect, or its end. */
  turn(actor: string, { refuse, throws }: TurnOptions = {}): Turn {
    const work = this.#ownWork(actor);
    const turn: Turn = { kind: 'turn', actor, stop: 'mark', effects: [], refused: refuse };
    work.kept = false;
    work.wakesAt = undefined;
    while (turn.effects.length === 0) {
      if (work.wakesAt !== undefined) return { ...turn, stop: 'blocked' };
      const request = this.#glide(actor);
      if (request.ask === 'mark') turn.effects = this.#mark(turn, work, request.mark, throws);
      else if (request.ask === 'store') return { ...turn, ...this.#send(actor, work, request, refuse) };
      else if (request.ask === 'task') {
        this.#finish(actor, work, request);
        return { ...turn, stop: 'done' };
      }
    }
    return turn;
  }

  crash(actor: string): void {
    this.#see({ type: 'crash', actor });
    this.#kill(actor);
  }

  drop(actor: string): void {
    Object.assign(this.#ownWork(actor), { kept: false, faulted: true, quiet: false });
    this.#see({ type: 'drop', actor });
    this.world.state = dropped(this.world.state, actor) ?? this.world.state;
    this.#glide(actor);
    this.#settle(actor, false);
  }

  advance(now: number): void {
    const { state } = this.world;
    this.world.state = { ...state, now };
    this.#see({ type: 'advance', seconds: now - state.now, now, snapshot: snapshotOf(state.store, now) });
  }

  /** Nothing is left to run. Whether a lock would ever expire is seen by waiting for it. */
  end(): void {
    const { snapshot, catalog, now } = this.world.facts;
    this.#see({ type: 'settled', snapshot });
    const longest = Math.max(0, ...[...catalog.jobs.keys()].map((job) => lockOf(catalog, job)?.seconds ?? 0));
    if (snapshot.locks.length > 0 && longest > 0) this.advance(now + longest);
    this.#judge?.end();
  }

  #see(event: Event): void {
    if (!this.#judge) {
      const facts = (this.world.facts = copyFacts(this.world.facts));
      const verdicts = { facts, violations: this.violations, tested: this.#notes.tested };
      this.#judge = judgeOf(verdicts, this.#space.guarantees);
    }
    this.#judge.see(event);
  }

  #ownWork(actor: string): Work {
    const shared = this.world.working.get(actor) as Work;
    const work = { ...shared, locking: [...shared.locking] };
    this.world.working.set(actor, work);
    return work;
  }

  #step(actor: string): State | undefined {
    const [usual, other] = stepsFrom(this.world.state, actor);
    if (other) this.#notes.ties = true;
    return usual;
  }

  /** Past the requests that need nobody's leave: the time, and new ids. */
  #glide(actor: string): Request {
    for (;;) {
      const request = requestOf(this.world.state, actor);
      if (request.ask === 'store' || request.ask === 'mark' || request.ask === 'task') return request;
      if (request.ask === 'now') this.watches.add('clock');
      else this.isPrivate = false;
      this.world.state = this.#step(actor) ?? this.world.state;
    }
  }

  #mark(turn: Turn, work: Work, mark: Mark, throws?: boolean): Effect[] {
    const { world } = this;
    limitNestedJobs(turn.actor, world.facts.activities.get(turn.actor)?.taken.length ?? 0);
    this.hasMarks = true;
    this.isPrivate &&= isPrivateMark(this.#space, world, mark);
    work.quiet = false;
    // The facts register a script's actions themselves, so this catalog is thrown away.
    const books = {
      catalog: copyCatalog(world.facts.catalog),
      runsOf: (world.runsOf = new Map(world.runsOf)),
    };
    let script = noteMark(this.#space.scenario, books, work, mark);
    if (
      mark.mark === 'start' &&
      script?.outcome === 'ok' &&
      books.catalog.jobs.get(mark.job)?.link.kind === 'job'
    ) {
      this.couldThrow = true;
      if (throws && !turn.threw) {
        const job = nameOf(books.catalog, mark.job);
        turn.threw = { job, run: (books.runsOf.get(job) ?? 1) - 1 };
        script = { ...script, outcome: 'throw' };
      }
    }
    const effects = markEffects(books.catalog, mark, world.facts.snapshot);
    this.#see({ type: 'mark', actor: turn.actor, mark, script, effects });
    world.state = answer(world.state, turn.actor, script);
    if (script?.slept) work.wakesAt = world.state.now + script.slept;
    return effects;
  }

  #send(actor: string, work: Work, { via, operation }: Request & { ask: 'store' }, refuse?: Effect[]) {
    const { world } = this;
    const before = world.state.store;
    const next = refuse ? refused(world.state, actor) : this.#step(actor);
    if (!next) {
      work.blocked = true;
      this.isPrivate = false;
      return { stop: 'blocked' as const };
    }
    world.state = next;
    if (refuse) Object.assign(work, { faulted: true, quiet: false });
    else work.kept = true;

    const changed = !sameTables(before, next.store);
    const enclosed = `${actor} ${via}` in next.store.open;
    const findsNothingDue = operation.op === 'migrate' && !changed;
    if (findsNothingDue) {
      this.watches.add(operation.from);
      // The reading was for this command alone.
      if (this.#space.behaviour.readsClockOnce === false) this.watches.delete('clock');
    }
    this.isPrivate &&= !refuse && (findsNothingDue || isPrivateCommand(next, actor, operation, enclosed));
    work.quiet &&= !changed;
    if (operation.op === 'reserve' && work.quiet && !world.stale.includes(actor)) {
      const queues = queuesPolledBy(world, actor);
      this.foundNothing = queues.indexOf(operation.queue) === queues.length - 1;
    }
    if (changed && 'until' in operation) {
      this.overslept = operation.until <= next.now && work.holdsUntil === undefined;
      work.holdsUntil = operation.until;
    }
    const effects = this.#settle(actor, changed && !enclosed, work);
    if (effects.some(({ kind }) => kind === 'delete' || kind === 'release')) work.holdsUntil = undefined;
    return { stop: 'command' as const, effects };
  }

  #finish(
    actor: string,
    work: Work,
    { threw, fresh, exits: timedOut = false }: Request & { ask: 'task' },
  ): void {
    const { world } = this;
    this.endsPrivately = this.isPrivate;
    this.isPrivate = false;
    // A first empty poll may still clear what a worker has in memory. Another changes nothing.
    this.isIdle = work.quiet && !world.stale.includes(actor);
    const exits = work.faulted || timedOut;
    this.#see({ type: 'done', actor, threw, exits });
    if (exits) return this.#kill(actor);
    world.working.delete(actor);
    world.stale = world.stale.filter((name) => name !== actor);
    if (isWorker(actor) && !fresh && !work.quiet) world.stale.push(actor);
    if (fresh || !isWorker(actor)) {
      world.state = { ...world.state, actors: { ...world.state.actors, [actor]: undefined } };
    }
  }

  #kill(actor: string): void {
    const { world } = this;
    world.working.delete(actor);
    world.stale = world.stale.filter((name) => name !== actor);
    world.state = killed(world.state, actor);
    this.#settle(actor, false);
  }

  /** Lets blocked commands through, and sees what has changed. */
  #settle(actor: string, changed: boolean, focus: Focus = { locking: [] }): Effect[] {
    const { world } = this;
    const also: string[] = [];
    for (const [name, work] of world.working) {
      const next = work.blocked && this.#step(name);
      if (!next) continue;
      world.state = next;
      world.working.set(name, { ...work, blocked: false, kept: true, quiet: false });
      also.push(name);
    }
    if (!changed && also.length === 0) return [];
    const before = world.facts.snapshot;
    const snapshot = snapshotOf(world.state.store, world.state.now);
    if (isEqual(before, snapshot)) return [];
    const effects = stateEffects(world.facts.catalog, before, snapshot, focus);
    this.#see({ type: 'state', actor, also, snapshot, effects });
    return effects;
  }
}
