// The ways of choosing runs. A round depends on nothing but its number and its seed.

import fc from 'fast-check';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { actorsOf } from '../run/run.ts';
import { settingsOf } from '../scenario/defaults.ts';
import { FEATURES, featuresOf } from '../scenario/features.ts';
import { programs } from '../scenario/generate.ts';
import type { Scenario } from '../scenario/types.ts';
import {
  type Case,
  FAULTS,
  type Fault,
  faultsOf,
  type InterventionKind,
  interventionsAt,
  lockstep,
  openPoints,
  singleInterventions,
  withSchedule,
} from './interventions.ts';
import type { Point } from './points.ts';
import { SMALL_PROGRAMS, TOUR } from './tour.ts';
import type { Bench, Trial } from './trial.ts';

interface Generated {
  programs: fc.Arbitrary<Scenario>;
  faultKinds: Fault[];
  /** The most faults in one run. */
  faults: number;
}

export interface Space extends Generated {
  tour: Scenario[];
  smallPrograms: Scenario[];
}

export function spaceOf({ without, faults }: { without: string[]; faults: number }): Space {
  const fits = (scenario: Scenario) =>
    faultsOf(scenario).length <= faults &&
    ![...featuresOf(scenario), ...faultsOf(scenario)].some((part) => without.includes(part));
  return {
    programs: programs({ without: FEATURES.filter((feature) => without.includes(feature)) }),
    faultKinds: FAULTS.filter((fault) => !without.includes(fault)),
    faults,
    tour: TOUR.filter(fits),
    smallPrograms: SMALL_PROGRAMS.filter(fits),
  };
}

export const ROUND_RUNS = 16;
const RUNS_OF = { generated: 8, small: 16 };
const DRAWS = 20;
const LOCKSTEP_TURNS = 12;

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
}

class Chooser {
  readonly #space: Generated;
  readonly #random: ReturnType<typeof xoroshiro128plus>;
  readonly #kinds: InterventionKind[];

  constructor(space: Generated, seed: number) {
    this.#space = space;
    this.#random = xoroshiro128plus(seed);
    this.#random.jump();
    this.#kinds = (['overtake', ...space.faultKinds] as const).flatMap((kind) =>
      Array<InterventionKind>(WEIGHTS[kind]).fill(kind),
    );
  }

  pick<T>(options: T[]): T | undefined {
    return options[uniformInt(this.#random, 0, Math.max(0, options.length - 1))];
  }

  program(): Scenario {
    return fc.sample(this.#space.programs, { seed: this.#random.next(), numRuns: 1 })[0] ?? { requests: [] };
  }

  /** One more intervention in one of these runs, of which the first is the parent at least half of the time. */
  #draw(parents: Parent[], tried: Set<string>, waits?: number[]): Case | undefined {
    for (let draws = 0; draws < DRAWS; draws++) {
      const parent = this.pick([parents[0], this.pick(parents)]);
      const point = parent && this.pick(parent.points);
      const kind = this.pick(this.#kinds);
      if (!parent || !point || !kind || (point.idling && this.pick([true, true, false]))) continue;
      if (kind !== 'overtake' && faultsOf(parent.scenario).length >= this.#space.faults) continue;
      const next = this.pick(interventionsAt(parent.scenario, point, kind, waits));
      const key = JSON.stringify(next?.scenario.schedule);
      if (!next || tried.has(key)) continue;
      tried.add(key);
      return next;
    }
    return undefined;
  }

  /** A program's serial run, then runs that each add an intervention to an earlier one. */
  async *deep(bench: Bench, program: Scenario, runs: number): AsyncGenerator<Trial> {
    const parents: Parent[] = [];
    const tried = new Set<string>();
    for (let next: Case | undefined = { scenario: program, fixed: 0 }; next; ) {
      const trial: Trial = await bench.attempt(next.scenario);
      yield trial;
      parents.push({ scenario: next.scenario, points: openPoints(trial, next.fixed, bench.isModel) });
      next = parents.length < runs ? this.#draw(parents, tried, bench.waits) : undefined;
    }
  }

  /** One run of a program. The model finds the place for an intervention, which saves the serial run. */
  async once(model: Bench, program: Scenario): Promise<Scenario> {
    const { requests, workers } = actorsOf(program);
    if (!settingsOf(program).pools && this.pick([true, false, false])) {
      const together = requests.length > 1 ? lockstep('r1', 'r2', LOCKSTEP_TURNS / 2) : [];
      const rival = workers[1] ?? 'w2';
      const steps = [
        ...together,
        ...requests.map((run) => ({ run })),
        ...lockstep('w1', rival, LOCKSTEP_TURNS),
      ];
      return withSchedule(program, [], steps).scenario;
    }
    const points = openPoints(await model.attempt(program), 0, true);
    return this.#draw([{ scenario: program, points }], new Set())?.scenario ?? program;
  }
}

/** Several runs of one generated program. */
export function round(bench: Bench, space: Generated, seed: number): AsyncGenerator<Trial> {
  const chooser = new Chooser(space, seed);
  return chooser.deep(bench, chooser.program(), RUNS_OF.generated);
}

/** The runs of a campaign's round, without end. Without a model, all points are found on the bench itself. */
export async function* roundAt(
  index: number,
  seed: number,
  space: Space,
  bench: Bench,
  model?: Bench,
): AsyncGenerator<Trial> {
  const chooser = new Chooser(space, seed);
  for (const scenario of space.tour.slice(index * ROUND_RUNS, (index + 1) * ROUND_RUNS))
    yield bench.attempt(scenario);
  // The small programs have few schedules, so they get every third round at first, and fewer later on.
  const isSmall = index % 3 === 2 && (index < 150 || index % 30 === 2);
  const small = isSmall && space.smallPrograms[Math.floor(index / 3) % space.smallPrograms.length];
  if (small) yield* chooser.deep(bench, small, RUNS_OF.small);
  for (const isDeep = index > 0 && index % 3 === 0; ; ) {
    if (isDeep || !model) yield* chooser.deep(bench, chooser.program(), RUNS_OF.generated);
    else yield bench.attempt(await chooser.once(model, chooser.program()));
  }
}

/** The survey's round: every single intervention in one small program, then generated ones. */
export async function* surveyAt(
  index: number,
  seed: number,
  space: Space,
  model: Bench,
): AsyncGenerator<Trial> {
  const small = space.smallPrograms[index];
  if (small) {
    const serial = await model.attempt(small);
    yield serial;
    const kinds: InterventionKind[] = ['overtake', ...(space.faults > 0 ? space.faultKinds : [])];
    for (const { scenario } of singleInterventions(serial, kinds, model)) yield model.attempt(scenario);
  }
  for (let next = seed; ; next++) yield* round(model, space, next);
}
