// Partial order reduction. A turn that commutes with everybody else's moves can be put off until just
// before its actor's next one, so nobody is given a move between the two. Faults still are.

import { requestOf } from '../model/state.ts';
import type { Row } from '../model/store/tables.ts';
import type { Draft } from './draft.ts';
import type { Moves } from './moves.ts';
import type { World } from './world.ts';

function hasDueJob({ state: { store, now } }: World, place: string): boolean {
  return store.jobs.some(({ data }) => data.place === place && data.dueAt <= now);
}

function holdsRows({ state }: World, actor: string): boolean {
  const { open: _open, ...tables } = state.store;
  return Object.values<readonly Row<unknown>[]>(tables)
    .flat()
    .some(({ created, removed, locked }) =>
      [created, removed, locked].some((stamp) => stamp?.session.startsWith(`${actor} `)),
    );
}

/** With no fault left to happen, an actor that holds nothing and has sent its last command may as well be done. */
function isAsGoodAsDone({ space }: Moves, world: World, actor: string): boolean {
  const { faults, working, state } = world;
  return (
    faults === space.faults &&
    working.has(actor) &&
    requestOf(state, actor).ask === 'task' &&
    !holdsRows(world, actor)
  );
}

/** A worker has stopped after a migration that found nothing, and that would find nothing now either. */
function hasNeedlessStop(world: World): boolean {
  const { actors, setup } = world.state;
  if (setup.behaviour.readsClockOnce !== false) return false;
  return [...world.working].some(([name, { quiet }]) => {
    const last = actors[name]?.cursor.from?.cursor.request;
    return (
      quiet &&
      last?.ask === 'store' &&
      last.operation.op === 'migrate' &&
      !hasDueJob(world, last.operation.from)
    );
  });
}

/** In place of the `jumps` and every turn of the `actors`. */
export function fusedMoves(moves: Moves, world: World, actors: string[], jumps: Draft[]): Draft[] {
  const stops: Draft[] = [];
  const watchers: Draft[] = [];

  /** Returns the end of the actor's task, if nobody can notice any turn on the way there. */
  function follow(from: World, actor: string): Draft | undefined {
    let end: Draft | undefined;
    for (const draft of moves.of(from, actor)) {
      const isTimeless = draft.watches.size === 0;
      if (draft.isPrivate) {
        if (!isTimeless) watchers.push(draft);
        const later = follow(draft.world, actor);
        if (isTimeless) end = later;
        continue;
      }
      if (draft.foundNothing) continue;
      if (draft.endsPrivately && isTimeless && !holdsRows(from, actor)) end = draft;
      if (isAsGoodAsDone(moves, draft.world, actor)) draft.record(draft.turn(actor));
      // To wait for a lock is the same as to come later, unless the wait could be part of a deadlock.
      const waits =
        draft.world.working.get(actor)?.blocked && !draft.hasMarks && !holdsRows(draft.world, actor);
      if (!waits && !draft.isIdle) stops.push(draft);
    }
    return end;
  }

  for (const actor of actors) {
    const end = follow(world, actor);
    // Once no fault can cut it short, whatever could come before such an end can come after it as well.
    if (end && world.faults === moves.space.faults && world.working.has(actor)) return [end];
  }
  // A turn that watches for something can be put off only until just before that happens.
  const others = [...stops, ...jumps].filter((draft) => !hasNeedlessStop(draft.world));
  const isImminent = (what: string) =>
    what === 'clock' ? jumps.length > 0 : [...stops, ...jumps].some((other) => hasDueJob(other.world, what));
  return [...others, ...watchers.filter(({ watches }) => [...watches].some(isImminent))];
}
