// explore against the enumeration of every schedule: what it saves, and whether it loses anything.
// Run it with `npx jiti`.

import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { keysOf } from '../src/explore/keys.ts';
import { Moves } from '../src/explore/moves.ts';
import { type Reductions, survey } from '../src/explore/search.ts';
import { setUpExplore } from '../src/explore/set-up.ts';
import { FAULT_KINDS, firstWorld, type Space, type World } from '../src/explore/world.ts';
import type { Scenario } from '../src/scenario/types.ts';
import {
  conclusionsOf,
  familyAt,
  PLAIN,
  smallPrograms,
  spaceOf,
  UNREDUCED,
} from '../test/explore/fixture.ts';
import type { Row } from './table.ts';

const SIX_JOBS: Scenario = {
  settings: { workers: 3 },
  requests: [[{ chain: ['a1', 'a2'] }, { chain: ['b1', 'b2'] }, { chain: ['c1', 'c2'] }]],
};

/**
 * How many runs plain enumeration would make. They are far too many to make, so they are counted: the
 * runs from a world are the sum of those from the next ones, and equal worlds have equal sums.
 */
export function plainExecutions(space: Space): bigint {
  const moves = new Moves(space);
  const counts = new Map<string, bigint>();
  function runsFrom(world: World): bigint {
    const key = `${keysOf(world, true).full} ${world.faults}`;
    let runs = counts.get(key);
    if (runs !== undefined) return runs;
    runs = moves.end(world) ? 1n : 0n;
    const turns = moves.actors(world, false).flatMap((actor) => moves.of(world, actor));
    for (const next of [...turns, ...moves.jump(world), ...moves.retry(world)]) runs += runsFrom(next.world);
    counts.set(key, runs);
    return runs;
  }
  return runsFrom(firstWorld(space));
}

async function savings(): Promise<Row> {
  const { space } = await setUpExplore(SIX_JOBS, { faults: 0 });
  const { executions, states } = await survey(space, { states: Infinity });
  const plain = Number(plainExecutions(space));
  const reduced = `${executions.toLocaleString('en')} executions over ${states.toLocaleString('en')} states`;
  return {
    measure: '`explore` against plain enumeration, on three workers and six jobs (three chains, no fault)',
    goal: '100 times fewer executions',
    figure: `${(plain / executions).toExponential(1)} times fewer: ${reduced}, against ${plain.toExponential(1)}`,
  };
}

/** The slower search is given up at this many states, and is not tried beyond `small` states of the reduced one. */
const MOST_STATES = 2000;

async function agreement(spaces: Space[], slower: Reductions, small: number): Promise<string> {
  let compared = 0;
  let same = 0;
  for (const space of spaces) {
    const reduced = await survey(space, { states: small });
    const whole = reduced.stoppedBy ? undefined : await survey(space, { states: MOST_STATES }, slower);
    if (!whole || whole.stoppedBy) continue;
    compared++;
    if (isDeepStrictEqual(conclusionsOf(reduced), conclusionsOf(whole))) same++;
  }
  return `${same} of ${compared}`;
}

export async function exploreRows(): Promise<Row[]> {
  const programs = smallPrograms(7, 150, 2);
  const alone = programs.map((program, index) => spaceOf(program, familyAt(index), 1, 0));
  const crowded = programs.map((program, index) => ({
    ...spaceOf(program, familyAt(index), 2, 1),
    faultKinds: FAULT_KINDS.filter((_, kind) => kind === (index >> 1) % FAULT_KINDS.length),
  }));
  return [
    await savings(),
    {
      measure: 'Generated programs, small enough to enumerate, on which `explore` has the same outcomes',
      goal: 'all',
      figure:
        `${await agreement(alone, PLAIN, 26)} with one worker and no fault; ` +
        `with two workers and one fault, ${await agreement(crowded, UNREDUCED, 120)} against state hashing alone`,
    },
  ];
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const { measure, goal, figure } of await exploreRows())
    console.log(`${measure}\n  goal: ${goal}\n  ${figure}`);
}
