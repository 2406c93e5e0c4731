// Could the model have done this? Searches for a path through the model that shows all that the history
// shows, in the same order. Steps that change nothing visible may fall wherever their actor was running,
// so a target is free to use more commands than Laravel does, or fewer.

import { EPOCH } from '../src/gate/command.ts';
import type { Behaviour } from '../src/model/behaviour.ts';
import type { Mark, Snapshot } from '../src/model/observations.ts';
import type { Operation } from '../src/model/operations.ts';
import {
  answer,
  cutShort,
  dropped,
  initialState,
  killed,
  refused,
  requestOf,
  type State,
  stateKey,
  stepsFrom,
} from '../src/model/state.ts';
import { snapshotOf } from '../src/model/store/apply.ts';
import type { Store } from '../src/model/store/tables.ts';
import type { Event, History } from '../src/run/history.ts';
import { viewOf, withoutPlaces } from './view.ts';

/** What the model could have shown next. */
export type Allowed =
  { mark: Mark } | { snapshot: Snapshot } | { done: true; threw: boolean } | { blocked: true };

export interface Mismatch {
  /** The first event that no path through the model explains. */
  at: number;
  allowed: Allowed[];
}

/** Either an event to explain, or a chance for an actor to run ahead before others move. */
type Obligation = { at: number; event: Event } | { at: number; ahead: string; clockMoves: boolean };

/** Whether time passes before the actor's next event. */
function clockMovesFor(actor: string, events: Event[], from: number): boolean {
  for (let at = from, event; (event = events[at]); at++) {
    if (event.type === 'advance') return true;
    if (event.type === 'command' && event.actor === actor && event.result === 'applied') return false;
  }
  return false;
}

function obligationsOf(events: Event[]): Obligation[] {
  const obligations: Obligation[] = [];
  const running = new Set<string>();
  for (const [at, event] of events.entries()) {
    const actor = 'actor' in event && event.type !== 'crash' ? event.actor : undefined;
    const resumed = event.type === 'command' && event.result === 'resumed';
    // A state event belongs to the commands just before it, so nobody runs ahead in between.
    for (const other of resumed || event.type === 'state' ? [] : running) {
      if (other === actor) continue;
      obligations.push({ at, ahead: other, clockMoves: clockMovesFor(other, events, at) });
      running.delete(other);
    }
    if (event.type === 'command' || event.type === 'drop') running.add(event.actor);
    if (event.type !== 'command' || event.result === 'refused') obligations.push({ at, event });
  }
  return obligations;
}

function markKey(mark: Mark): string {
  if (mark.mark === 'callback') return `${mark.kind} ${mark.of}`;
  if (!('job' in mark))
    return 'action' in mark
      ? `${mark.mark} ${mark.action}`
      : 'name' in mark
        ? `call ${mark.name}`
        : mark.mark;
  return `${mark.mark} ${mark.job} ${'attempts' in mark ? mark.attempts : ''}${'outcome' in mark ? mark.outcome : ''}`;
}

/** It opens or ends a transaction in which no row is touched. */
function isPrivate({ op }: Operation, before: Store, after: Store): boolean {
  return (
    (op === 'begin' || op === 'savepoint' || op === 'commit') &&
    (Object.keys(before) as (keyof Store)[]).every((part) => part === 'open' || before[part] === after[part])
  );
}

class Search {
  readonly #placesKnown: boolean;
  readonly #views = new WeakMap<object, { now: number; view: string }>();

  constructor(events: Event[]) {
    this.#placesKnown = events.every(
      (event) => event.type !== 'state' || event.snapshot.jobs.every(({ place }) => place),
    );
  }

  #snapshot({ store, now }: State): Snapshot {
    const snapshot = snapshotOf(store, now);
    return this.#placesKnown ? snapshot : withoutPlaces(snapshot);
  }

  #view(state: State): string {
    const known = this.#views.get(state.store);
    if (known?.now === state.now) return known.view;
    const view = viewOf(this.#snapshot(state), state.now);
    this.#views.set(state.store, { now: state.now, view });
    return view;
  }

  #looksSame(a: State, b: State): boolean {
    return a.store === b.store || this.#view(a) === this.#view(b);
  }

  /** All states that the actor can reach unseen, nearest first. */
  *#unseen(state: State, actor: string): Generator<State> {
    const reached = [state];
    for (let at = reached.pop(); at; at = reached.pop()) {
      yield at;
      for (const next of stepsFrom(at, actor).reverse()) if (this.#looksSame(at, next)) reached.push(next);
    }
  }

  /**
   * A step that no other actor can affect or notice may as well be taken later. Running ahead therefore
   * ends only after one of the other kind, which keeps the places of several actors from multiplying.
   */
  *#ahead(state: State, actor: string, clockMoves: boolean): Generator<State> {
    yield state;
    const reached = [state];
    for (let at = reached.pop(); at; at = reached.pop()) {
      const request = requestOf(at, actor);
      const steps = stepsFrom(at, actor).filter((next) => this.#looksSame(at, next));
      for (const next of steps) {
        if (request.ask === 'now' && clockMoves) yield next;
        if (request.ask === 'store' && !isPrivate(request.operation, at.store, next.store)) yield next;
      }
      reached.push(...steps.toReversed());
    }
  }

  /** One command of a target may do what takes the model several visible steps. */
  *#showing(state: State, actors: string[], view: string): Generator<State> {
    const reached = [state];
    // The steps of two actors reach the same state in very many orders.
    const seen = new Set<string>();
    for (let at = reached.pop(); at; at = reached.pop()) {
      if (actors.length > 1 && seen.size === seen.add(stateKey(at)).size) continue;
      if (this.#view(at) === view) yield at;
      else for (const actor of actors.toReversed()) reached.push(...stepsFrom(at, actor).reverse());
    }
  }

  /** A target may also absorb a fault, and carry on as if there had been none. */
  *#faulted(state: State, actor: string, fault: typeof refused): Generator<State> {
    for (const at of this.#unseen(state, actor)) {
      const next = fault(at, actor);
      if (next) yield next;
    }
    yield state;
  }

  *after(state: State, obligation: Obligation): Generator<State> {
    if ('ahead' in obligation) return yield* this.#ahead(state, obligation.ahead, obligation.clockMoves);
    const { event } = obligation;
    switch (event.type) {
      case 'task':
        return yield answer(state, event.actor, event.task);
      case 'mark':
      case 'done':
        for (const at of this.#unseen(state, event.actor)) {
          const request = requestOf(at, event.actor);
          if (
            event.type === 'mark' &&
            request.ask === 'mark' &&
            markKey(request.mark) === markKey(event.mark)
          ) {
            yield answer(at, event.actor, event.script);
          } else if (event.type === 'done' && request.ask === 'task' && request.threw === event.threw) {
            yield event.exits ? killed(at, event.actor) : at;
          }
        }
        return;
      case 'state':
        return yield* this.#showing(state, [event.actor, ...event.also], viewOf(event.snapshot, state.now));
      case 'command':
        return yield* this.#faulted(state, event.actor, refused);
      case 'drop':
        yield* this.#faulted(state, event.actor, dropped);
        return yield* this.#faulted(state, event.actor, cutShort);
      case 'crash':
        return yield killed(state, event.actor);
      case 'advance':
      case 'settled': {
        const later = event.type === 'advance' ? { ...state, now: event.now } : state;
        if (this.#view(later) === viewOf(event.snapshot, later.now)) yield later;
        return;
      }
      case 'defect':
        return;
    }
  }

  allowed(state: State, event: Event): Allowed[] {
    if (event.type === 'defect') return [];
    if (!('actor' in event))
      return [{ snapshot: this.#snapshot(event.type === 'advance' ? { ...state, now: event.now } : state) }];
    return [...this.#unseen(state, event.actor)].flatMap((at): Allowed[] => {
      const request = requestOf(at, event.actor);
      if (request.ask === 'mark') return [{ mark: request.mark }];
      if (request.ask === 'task') return [{ done: true, threw: request.threw }];
      const steps = stepsFrom(at, event.actor);
      if (steps.length === 0) return [{ blocked: true }];
      return steps
        .filter((next) => !this.#looksSame(at, next))
        .map((next) => ({ snapshot: this.#snapshot(next) }));
    });
  }
}

/** For each chance to run ahead that was used, by its depth: which of its options was taken. */
type Picks = Readonly<Record<number, number>>;

/**
 * How far a path gets. Nothing, if one gets to the end. Every way of running ahead is tried where
 * `isOpen` says so, and elsewhere only the one in `kept`.
 */
function furthestPath(
  search: Search,
  obligations: Obligation[],
  start: State,
  { isOpen, kept, mostDeadEnds }: { isOpen: (depth: number) => boolean; kept: Picks; mostDeadEnds: number },
) {
  const path: { from: State; picks: Picks; options: Iterator<State>; taken: number }[] = [];
  // Keys are costly, and the first path tried usually fits, so only dead ends are remembered.
  const deadEnds: (Set<string> | undefined)[] = [];
  let state: State | undefined = start;
  let picks: Picks = {};
  let furthest = { depth: 0, state, picks };

  for (let left = mostDeadEnds; left > 0; ) {
    const depth = path.length;
    if (state && !deadEnds[depth]?.has(stateKey(state))) {
      const obligation = obligations[depth];
      if (!obligation) return undefined;
      if (depth > furthest.depth) furthest = { depth, state, picks };
      const all = search.after(state, obligation);
      const taken = 'ahead' in obligation && !isOpen(depth) ? (kept[depth] ?? 0) : undefined;
      const only = taken === undefined ? undefined : [taken === 0 ? state : ([...all][taken] ?? state)];
      path.push({ from: state, picks, options: only?.values() ?? all, taken: taken ?? 0 });
    }
    const top = path.at(-1);
    if (!top) break;
    state = top.options.next().value as State | undefined;
    picks = top.taken > 0 ? { ...top.picks, [path.length - 1]: top.taken } : top.picks;
    top.taken++;
    if (!state) {
      path.pop();
      (deadEnds[path.length] ??= new Set()).add(stateKey(top.from));
      left--;
    }
  }
  return furthest;
}

/** The chances to run ahead that an actor has had since it was last seen, before the event at `depth`. */
function chancesBefore(obligations: Obligation[], depth: number): number[] {
  const actorAt = (at: number) => {
    const obligation = obligations[at];
    return obligation && 'event' in obligation && 'actor' in obligation.event
      ? obligation.event.actor
      : undefined;
  };
  const actor = actorAt(depth);
  const chances: number[] = [];
  for (let at = depth - 1, obligation; (obligation = obligations[at]) && actorAt(at) !== actor; at--) {
    if ('ahead' in obligation && obligation.ahead === actor) chances.push(at);
  }
  return chances;
}

/**
 * Nothing, if the history conforms. With `mostDeadEnds`, the search may give up and report a mismatch
 * that is none, so no verdict rests on it.
 */
export function findMismatch(
  { events, settings }: History,
  behaviour: Behaviour,
  mostDeadEnds = Infinity,
): Mismatch | undefined {
  const obligations = obligationsOf(events);
  const search = new Search(events);
  const walk = (isOpen: (depth: number) => boolean, kept: Picks = {}) =>
    furthestPath(search, obligations, initialState({ settings, behaviour }, EPOCH), {
      isOpen,
      kept,
      mostDeadEnds,
    });

  // An event that does not fit mostly means that its own actor ran ahead. Trying that first spares the
  // search every combination of the others' places. Only the full search can find a mismatch.
  let furthest = walk(() => false);
  for (let before = -1; furthest && furthest.depth > before; ) {
    before = furthest.depth;
    const chances = chancesBefore(obligations, before);
    if (chances.length > 0) furthest = walk((depth) => chances.includes(depth), furthest.picks);
  }
  furthest &&= walk(() => true);
  if (!furthest) return undefined;
  const at = obligations[furthest.depth]?.at ?? 0;
  const event = events[at];
  return { at, allowed: event ? search.allowed(furthest.state, event) : [] };
}

/** The switches that would each, set the other way, make the history conform. */
export function switchesThatExplain(history: History, behaviour: Behaviour): string[] {
  return Object.entries(behaviour)
    .filter(
      ([name, value]) =>
        typeof value === 'boolean' && !findMismatch(history, { ...behaviour, [name]: !value }),
    )
    .map(([name, value]) => `${name}: ${!value}`);
}
