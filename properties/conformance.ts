// Could the model have done this? Searches for a path through the model that shows all that the history
// shows, in the same order. Steps that change nothing visible may fall wherever their actor was running,
// so a target is free to use more commands than Laravel does, or fewer.

import { EPOCH } from '../src/gate/command.ts';
import type { Behaviour } from '../src/model/behaviour.ts';
import { initialState, type State, stateKey } from '../src/model/state.ts';
import type { History } from '../src/run/history.ts';
import { extended } from '../src/scenario/extended.ts';
import { type Allowed, Explainer } from './explainer.ts';
import { type Obligation, obligationsOf } from './obligations.ts';

export interface Mismatch {
  /** The first event that no path through the model explains. */
  at: number;
  allowed: Allowed[];
}

/** For each chance to run ahead that was used, by its depth: which of its options was taken. */
type Picks = Readonly<Record<number, number>>;

/**
 * How far a path gets. Nothing, if one gets to the end. Every way of running ahead is tried where
 * `isOpen` says so, and elsewhere only the one in `kept`.
 */
function furthestPath(
  explainer: Explainer,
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
      const all = explainer.after(state, obligation);
      const taken = 'ahead' in obligation && !isOpen(depth) ? (kept[depth] ?? 0) : undefined;
      const only = taken === undefined ? undefined : [taken === 0 ? state : ([...all][taken] ?? state)];
      path.push({ from: state, picks, options: only?.values() ?? all, taken: taken ?? 0 });
    }
    const top = path.at(-1);
    if (!top) break;
    state = top.options.next().value as State | undefined;
    picks = top.taken > 0 ? extended(top.picks, { [path.length - 1]: top.taken }) : top.picks;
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
  const explainer = new Explainer(events);
  const walk = (isOpen: (depth: number) => boolean, kept: Picks = {}) =>
    furthestPath(explainer, obligations, initialState({ settings, behaviour }, EPOCH), {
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
  return { at, allowed: event ? explainer.allowed(furthest.state, event) : [] };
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
