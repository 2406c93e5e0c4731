// Visits every world within the bounds: first with no fault, then with one, and so on.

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
  /** Leave out of a state what nobody will read. */
  forgetting: boolean;
}

const ALL_REDUCTIONS: Reductions = { hashing: true, symmetry: true, partialOrder: true, forgetting: true };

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
  { hashing, symmetry, partialOrder, forgetting }: Reductions = ALL_REDUCTIONS,
): Promise<Survey> {
  const found: Survey = {
    tested: new Set(),
    ties: false,
    states: 0,
    executions: 0,
    faultsCovered: -1,
    endings: new Map(),
    witnesses: new Map(),
    deadlocks: false,
  };
  /** The worlds, of any pass, whose futures without further faults are covered. */
  const covered = new Set<string>();

  function note({ violations, world: { trail, faults } }: Draft): void {
    for (const violation of violations) {
      const kind = kindOf(violation);
      if (faults < (found.witnesses.get(kind)?.faults ?? Infinity))
        found.witnesses.set(kind, { violation, trail, faults });
    }
  }

  function successors(moves: Moves, world: World): Draft[] {
    const end = moves.end(world);
    if (end) {
      note(end);
      const ending = endingOf(end.world.facts);
      if (!found.endings.has(ending)) found.endings.set(ending, world.trail);
    }
    found.deadlocks ||= moves.isStuck(world);
    const actors = moves.actors(world, symmetry);
    const jumps = moves.jump(world);
    const drafts = partialOrder
      ? fusedMoves(moves, world, actors, jumps)
      : [...actors.flatMap((actor) => moves.of(world, actor)), ...jumps];
    drafts.push(...moves.retry(world));
    if (end || (hashing && drafts.length === 0)) found.executions++;
    return drafts;
  }

  /** Depth first, so that few worlds are in memory at once. */
  async function pass(faults: number): Promise<Survey['stoppedBy']> {
    const moves = new Moves({ ...space, faults }, found);
    const fewestFaults = new Map<string, number>();

    function isNew(world: World): boolean {
      const { calm, full } = keysOf(world, symmetry, !forgetting);
      if (world.faults === faults) return covered.size < covered.add(calm).size;
      if ((fewestFaults.get(full) ?? Infinity) <= world.faults) return false;
      fewestFaults.set(full, world.faults);
      covered.add(calm);
      return true;
    }

    const stack = [firstWorld(space)];
    for (let world = stack.pop(); world; world = stack.pop()) {
      if (hashing && !isNew(world)) {
        found.executions++;
        continue;
      }
      if (found.states >= budget.states) return 'states';
      if ((world.trail?.length ?? 0) > MOST_MOVES) return 'length';
      if (found.states % STATES_BETWEEN_PAUSES === 0) {
        budget.onProgress?.(found.states);
        const stoppedBy = await pause(budget);
        if (stoppedBy) return stoppedBy;
      }
      found.states++;
      for (const draft of successors(moves, world).reverse()) {
        note(draft);
        stack.push(draft.world);
      }
    }
    return undefined;
  }

  // Each pass walks the earlier ones' worlds again, which costs far less than to keep them all.
  const most = space.faultKinds.length > 0 ? space.faults : 0;
  for (let faults = hashing ? 0 : most; faults <= most; faults++) {
    found.stoppedBy = await pass(faults);
    if (found.stoppedBy) return found;
    found.faultsCovered = faults;
  }
  return { ...found, faultsCovered: space.faults };
}
