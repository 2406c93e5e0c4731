// One program: its serial run, then runs that each add an intervention to an earlier one.
// A round depends on nothing but its seed.

import fc from 'fast-check';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { FEATURES } from '../scenario/features.ts';
import { programs } from '../scenario/generate.ts';
import type { Scenario } from '../scenario/types.ts';
import {
  type Case,
  FAULTS,
  type Fault,
  type InterventionKind,
  interventionsAt,
  openPoints,
} from './interventions.ts';
import type { Point } from './points.ts';
import type { Bench, Trial } from './trial.ts';

export interface Space {
  programs: fc.Arbitrary<Scenario>;
  faultKinds: Fault[];
  /** The most faults in one run. */
  faults: number;
}

export function spaceOf({ without, faults }: { without: string[]; faults: number }): Space {
  return {
    programs: programs({ without: FEATURES.filter((feature) => without.includes(feature)) }),
    faultKinds: FAULTS.filter((fault) => !without.includes(fault)),
    faults,
  };
}

const RUNS_IN_A_ROUND = 8;
const DRAWS = 20;

const WEIGHTS: Record<InterventionKind, number> = {
  overtake: 5,
  crash: 4,
  drop: 2,
  refuse: 2,
  advance: 3,
  retry: 2,
  flush: 1,
};

interface Parent {
  scenario: Scenario;
  points: Point[];
  faults: number;
}

export async function* round(bench: Bench, space: Space, seed: number): AsyncGenerator<Trial> {
  for (let next = seed; ; next++) yield* runsOfProgram(bench, space, next);
}

async function* runsOfProgram(bench: Bench, space: Space, seed: number): AsyncGenerator<Trial> {
  const random = xoroshiro128plus(seed);
  random.jump();
  const pick = <T>(options: T[]) => options[uniformInt(random, 0, Math.max(0, options.length - 1))];
  const kinds = (['overtake', ...space.faultKinds] as const).flatMap((kind) =>
    Array<InterventionKind>(WEIGHTS[kind]).fill(kind),
  );
  const parents: Parent[] = [];
  const tried = new Set<string>();

  function draw(): (Case & { faults: number }) | undefined {
    for (let draws = 0; draws < DRAWS; draws++) {
      // The serial run is the parent of at least half.
      const parent = pick([parents[0], pick(parents)]);
      const point = parent && pick(parent.points);
      const kind = pick(kinds);
      if (!parent || !point || !kind || (point.idling && pick([true, true, false]))) continue;
      const faults = parent.faults + (kind === 'overtake' ? 0 : 1);
      const next =
        faults <= space.faults ? pick(interventionsAt(parent.scenario, point, kind, bench.waits)) : undefined;
      const key = JSON.stringify(next?.scenario.schedule);
      if (!next || tried.has(key)) continue;
      tried.add(key);
      return { ...next, faults };
    }
    return undefined;
  }

  const [program] = fc.sample(space.programs, { seed, numRuns: 1 });
  let next = program && { scenario: program, fixed: 0, faults: 0 };
  while (next) {
    const trial = await bench.attempt(next.scenario);
    yield trial;
    parents.push({
      scenario: next.scenario,
      faults: next.faults,
      points: openPoints(trial, next.fixed, bench.isModel),
    });
    next = parents.length < RUNS_IN_A_ROUND ? draw() : undefined;
  }
}
