// Partial order reduction. A turn that commutes with everybody else's moves can be put off until just
// before its actor's next one, so nobody is given a move between the two. Faults still are.

import { requestOf } from '../model/state.ts';
import type { Row } from '../model/store/tables.ts';
import type { Draft } from './draft.ts';
import type { Moves } from './moves.ts';
import type { World } from './world.ts';

function hasJobToMigrate({ state: { store, now } }: World): boolean {
  return store.jobs.some(({ data }) => data.place !== 'ready' && data.dueAt <= now);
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

export function fusedMoves(moves: Moves, world: World, actors: string[], clockCanJump: boolean): Draft[] {
  const stops: Draft[] = [];
  const stopsForTheClock: Draft[] = [];

  function follow(from: World, actor: string): void {
    for (const draft of moves.of(from, actor)) {
      if (draft.isPrivate) {
        if (draft.watchesClock) stopsForTheClock.push(draft);
        follow(draft.world, actor);
        continue;
      }
      if (isAsGoodAsDone(moves, draft.world, actor)) draft.record(draft.turn(actor));
      // To wait for a lock is the same as to come later, unless the wait could be part of a deadlock.
      const waits =
        draft.world.working.get(actor)?.blocked && !draft.hasMarks && !holdsRows(draft.world, actor);
      if (!waits && !draft.isIdle) stops.push(draft);
    }
  }

  for (const actor of actors) follow(world, actor);
  // A turn that watches the clock can be put off only until just before something falls due.
  const canFallDue = clockCanJump || stops.some((draft) => hasJobToMigrate(draft.world));
  return canFallDue ? [...stops, ...stopsForTheClock] : stops;
}
