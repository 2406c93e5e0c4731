// Could the model have done this? Searches for a path through the model that shows all that the history
// shows, in the same order. Steps that change nothing visible may fall wherever their actor was running,
// so a target is free to use more commands than Laravel does, or fewer.

import { EPOCH } from '../src/gate/command.ts';
import type { Behaviour } from '../src/model/behaviour.ts';
import type { Mark, Snapshot } from '../src/model/observations.ts';
import {
  answer,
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
type Obligation = { at: number; event: Event } | { at: number; ahead: string };

function obligationsOf(events: Event[]): Obligation[] {
  const obligations: Obligation[] = [];
  const running = new Set<string>();
  for (const [at, event] of events.entries()) {
    const actor = 'actor' in event && event.type !== 'crash' ? event.actor : undefined;
    const resumed = event.type === 'command' && event.result === 'resumed';
    // A state event belongs to the commands just before it, so nobody runs ahead in between.
    for (const other of resumed || event.type === 'state' ? [] : running) {
      if (other === actor) continue;
      obligations.push({ at, ahead: other });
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

/** An operation of several Redis commands can lose its connection before the one that has its effect. */
function cutShort(state: State, actor: string): State | undefined {
  const request = requestOf(state, actor);
  return request.ask === 'store' && request.via === 'redis' ? refused(state, actor) : undefined;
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

  /** One command of a target may do what takes the model several visible steps. */
  *#showing(state: State, actors: string[], view: string): Generator<State> {
    const reached = [state];
    for (let at = reached.pop(); at; at = reached.pop()) {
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
    if ('ahead' in obligation) return yield* this.#unseen(state, obligation.ahead);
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

/** Nothing, if the history conforms. */
export function findMismatch({ events, settings }: History, behaviour: Behaviour): Mismatch | undefined {
  const obligations = obligationsOf(events);
  const search = new Search(events);
  const path: { from: State; options: Iterator<State> }[] = [];
  // Keys are costly, and the first path tried usually fits, so only dead ends are remembered.
  const deadEnds: (Set<string> | undefined)[] = [];
  let state: State | undefined = initialState({ settings, behaviour }, EPOCH);
  let furthest = { depth: 0, state };

  do {
    if (state && !deadEnds[path.length]?.has(stateKey(state))) {
      const obligation = obligations[path.length];
      if (!obligation) return undefined;
      if (path.length > furthest.depth) furthest = { depth: path.length, state };
      path.push({ from: state, options: search.after(state, obligation) });
    }
    const top = path.at(-1);
    state = top?.options.next().value as State | undefined;
    if (top && !state) {
      path.pop();
      (deadEnds[path.length] ??= new Set()).add(stateKey(top.from));
    }
  } while (path.length > 0);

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
