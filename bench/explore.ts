// How many executions explore needs, against the enumeration of every schedule. Run it with `npx jiti`.

import { fileURLToPath } from 'node:url';
import { keysOf } from '../src/explore/keys.ts';
import { Moves } from '../src/explore/moves.ts';
import { survey } from '../src/explore/search.ts';
import { setUpExplore } from '../src/explore/set-up.ts';
import { firstWorld, type Space, type World } from '../src/explore/world.ts';
import type { Scenario } from '../src/scenario/types.ts';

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

export async function exploreRows(): Promise<{ measure: string; goal: string; figure: string }[]> {
  const { space } = await setUpExplore(SIX_JOBS, { faults: 0 });
  const { executions, states } = await survey(space, { states: Infinity });
  const plain = Number(plainExecutions(space));
  const reduced = `${executions.toLocaleString('en')} executions over ${states.toLocaleString('en')} states`;
  return [
    {
      measure: '`explore` against plain enumeration, on three workers and six jobs (three chains, no fault)',
      goal: '100 times fewer executions',
      figure: `${(plain / executions).toExponential(1)} times fewer: ${reduced}, against ${plain.toExponential(1)}`,
    },
  ];
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const { measure, goal, figure } of await exploreRows())
    console.log(`${measure}\n  goal: ${goal}\n  ${figure}`);
}
