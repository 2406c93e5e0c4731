// The states in which the model can be once it has accounted for one more event of a history.

import isEqual from 'fast-deep-equal';
import type { Mark, Snapshot } from '../src/model/observations.ts';
import type { Operation } from '../src/model/operations.ts';
import {
  answer,
  cutShort,
  dropped,
  killed,
  refused,
  requestOf,
  type State,
  stateKey,
  stepsFrom,
} from '../src/model/state.ts';
import { snapshotOf } from '../src/model/store/apply.ts';
import type { Store } from '../src/model/store/tables.ts';
import type { Event } from '../src/run/history.ts';
import type { Obligation } from './obligations.ts';
import { viewOf, withoutPlaces } from './view.ts';

/** What the model could have shown next. */
export type Allowed =
  { mark: Mark } | { snapshot: Snapshot } | { done: true; threw: boolean } | { blocked: true };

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

/** A worker's alarm and what a callback sees are compared as far as the target tells them. */
function isSameMark(model: Mark, target: Mark): boolean {
  if (markKey(model) !== markKey(target)) return false;
  if (model.mark === 'take' && target.mark === 'take')
    return (target.timeout ?? model.timeout) === model.timeout;
  if (model.mark !== 'callback' || target.mark !== 'callback' || !target.sees) return true;
  const { failedIds = model.sees?.failedIds, ...counts } = target.sees;
  return isEqual({ failedIds, ...counts }, model.sees);
}

/** It opens or ends a transaction in which no row is touched. */
function isPrivate({ op }: Operation, before: Store, after: Store): boolean {
  return (
    (op === 'begin' || op === 'savepoint' || op === 'commit') &&
    (Object.keys(before) as (keyof Store)[]).every((part) => part === 'open' || before[part] === after[part])
  );
}

export class Explainer {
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
      const all = stepsFrom(at, actor);
      // That it has come to wait for a lock decides whether another actor deadlocks.
      if (request.ask === 'store' && all.length === 0 && at !== state) yield at;
      const steps = all.filter((next) => this.#looksSame(at, next));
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
          if (event.type === 'mark' && request.ask === 'mark' && isSameMark(request.mark, event.mark)) {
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
