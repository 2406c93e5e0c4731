// Visits every world within the bounds, those with fewer faults first.

import { setImmediate } from 'node:timers/promises';
import type { Violation } from '../../properties/guarantees.ts';
import { kindOf } from '../search/merge.ts';
import type { Draft, Notes } from './draft.ts';
import { fusedMoves } from './fusion.ts';
import { endingOf, keysOf } from './keys.ts';
import { Moves } from './moves.ts';
import { firstWorld, type Space, type Trail, type World } from './world.ts';

export interface Reductions {
  hashing: boolean;
  symmetry: boolean;
  partialOrder: boolean;
}

export interface Budget {
  states: number;
  /** On the clock of `performance.now()`. */
  deadline?: number;
  signal?: AbortSignal;
  onProgress?(states: number): void;
}

export interface Witness {
  violation: Violation;
  trail?: Trail;
  faults: number;
}

export interface Survey extends Notes {
  /** What ended the search early, if anything did. */
  stoppedBy?: 'states' | 'time' | 'signal' | 'length';
  states: number;
  /** Paths that were followed to the end of a run, or to a world that had been seen. */
  executions: number;
  /** Every run with this many faults or fewer was covered; -1 if not even those with none. */
  faultsCovered: number;
  /** One way to each distinct ending. */
  endings: Map<string, Trail | undefined>;
  /** For each way in which a guarantee breaks, a run with the fewest faults that shows it. */
  witnesses: Map<string, Witness>;
  /** Some runs come to a deadlock, and so have no end to judge. */
  deadlocks: boolean;
}

/** A run this long is taken to go on for ever. */
export const MOST_MOVES = 2000;
const STATES_BETWEEN_PAUSES = 256;

/** Lets signals be heard, and says whether the time is up. */
export async function pause({ signal, deadline = Infinity }: Budget): Promise<Survey['stoppedBy']> {
  await setImmediate();
  if (signal?.aborted) return 'signal';
  return performance.now() >= deadline ? 'time' : undefined;
}

export async function survey(
  space: Space,
  budget: Budget,
  { hashing, symmetry, partialOrder }: Reductions = { hashing: true, symmetry: true, partialOrder: true },
): Promise<Survey> {
  const moves = new Moves(space);
  const found: Omit<Survey, keyof Notes> = {
    states: 0,
    executions: 0,
    faultsCovered: -1,
    endings: new Map(),
    witnesses: new Map(),
    deadlocks: false,
  };
  const seen = new Set<string>();

  /** A world that was met with fewer faults had all the futures of this one. */
  function isNew(world: World): boolean {
    const { calm, full } = keysOf(world, symmetry);
    const key = world.faults < space.faults ? full : calm;
    if (seen.has(key)) return false;
    seen.add(key).add(calm);
    return true;
  }

  function note({ violations, world: { trail, faults } }: Draft): void {
    for (const violation of violations) {
      const kind = kindOf(violation);
      if (faults < (found.witnesses.get(kind)?.faults ?? Infinity))
        found.witnesses.set(kind, { violation, trail, faults });
    }
  }

  function successors(world: World): Draft[] {
    const end = moves.end(world);
    if (end) {
      note(end);
      const ending = endingOf(end.world.facts);
      if (!found.endings.has(ending)) found.endings.set(ending, world.trail);
    }
    found.deadlocks ||= moves.isStuck(world);
    const actors = moves.actors(world, symmetry);
    const jumps = moves.jump(world);
    const turns = partialOrder
      ? fusedMoves(moves, world, actors, jumps.length > 0)
      : actors.flatMap((actor) => moves.of(world, actor));
    const drafts = [...turns, ...jumps, ...moves.retry(world)];
    if (end || (hashing && drafts.length === 0)) found.executions++;
    return drafts;
  }

  // One stack for each number of faults. Depth first, so that few worlds are in memory at once.
  const stacks: World[][] = [[firstWorld(space)]];
  for (const [faults, stack = []] of stacks.entries()) {
    stack.reverse();
    for (let world = stack.pop(); world; world = stack.pop()) {
      if (hashing && !isNew(world)) {
        found.executions++;
        continue;
      }
      if (found.states >= budget.states) found.stoppedBy = 'states';
      else if ((world.trail?.length ?? 0) > MOST_MOVES) found.stoppedBy = 'length';
      else if (found.states % STATES_BETWEEN_PAUSES === 0) {
        budget.onProgress?.(found.states);
        found.stoppedBy = await pause(budget);
      }
      if (found.stoppedBy) return { ...found, ...moves.notes };
      found.states++;
      for (const draft of successors(world).reverse()) {
        note(draft);
        (stacks[draft.world.faults] ??= []).push(draft.world);
      }
    }
    found.faultsCovered = faults;
  }
  return { ...found, ...moves.notes, faultsCovered: space.faults };
}
