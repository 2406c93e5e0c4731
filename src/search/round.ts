// The ways of choosing runs. A round depends on nothing but its number and its seed.

import fc from 'fast-check';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import type { Target } from '../run/target.ts';
import { FEATURES } from '../scenario/features.ts';
import { programs } from '../scenario/generate.ts';
import { hazardsOf } from '../scenario/hazards.ts';
import { brokenRules } from '../scenario/rules.ts';
import type { Scenario } from '../scenario/types.ts';
import {
  type Case,
  type Choose,
  FAULTS,
  type Fault,
  faultsOf,
  type InterventionKind,
  interventionsAt,
  openPoints,
  singleInterventions,
  usedAmong,
} from './interventions.ts';
import type { Point } from './points.ts';
import { shuffled } from './shuffle.ts';
import { tourFor } from './tour/index.ts';
import { SMALL_PROGRAMS } from './tour/small.ts';
import type { Bench, Trial } from './trial.ts';
import { varied } from './vary.ts';

interface Generated {
  programs: fc.Arbitrary<Scenario>;
  faultKinds: Fault[];
  /** The most faults in one run. */
  faults: number;
}

export interface Space extends Generated {
  tour: Scenario[];
  smallPrograms: Scenario[];
  /** Whether a scenario is valid, comes to an end, and stays within the bounds. */
  admits: (scenario: Scenario) => boolean;
}

export interface Bounds {
  without: string[];
  /** The most faults in one run. */
  faults: number;
  subject?: Target['subject'];
}

export function spaceOf({ without, faults, subject }: Bounds): Space {
  const fits = (scenario: Scenario) =>
    faultsOf(scenario).length <= faults && usedAmong(without, scenario).length === 0;
  return {
    programs: programs({ without: FEATURES.filter((feature) => without.includes(feature)) }),
    faultKinds: FAULTS.filter((fault) => !without.includes(fault)),
    faults,
    admits: (scenario) =>
      fits(scenario) && hazardsOf(scenario).length === 0 && brokenRules(scenario).next().done === true,
    tour: tourFor(subject).filter(fits),
    smallPrograms: SMALL_PROGRAMS.filter(fits),
  };
}

export const ROUND_RUNS = 16;
/** Chance finds most bugs sooner, so it goes first. The sweep still ends within every default budget. */
const SWEEP = { firstRound: 32, inARound: 12 };
const RUNS_OF_A_PROGRAM = 8;
const DRAWS = 20;
/** How much of a stop's own schedule goes before a shuffled one. */
const KEPT_STEPS = [0, 0, 2, 3, 4];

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

  readonly pick: Choose = (options) => options[uniformInt(this.#random, 0, Math.max(0, options.length - 1))];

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
  async *deep(bench: Bench): AsyncGenerator<Trial> {
    const program = this.program();
    const parents: Parent[] = [];
    const tried = new Set<string>();
    for (let next: Case | undefined = { scenario: program, fixed: 0 }; next; ) {
      const trial: Trial = await bench.attempt(next.scenario);
      yield trial;
      parents.push({ scenario: next.scenario, points: openPoints(trial, next.fixed, bench.isModel) });
      next = parents.length < RUNS_OF_A_PROGRAM ? this.#draw(parents, tried, bench.waits) : undefined;
    }
  }

  /** One run of a program. The model finds the place for an intervention, which saves the serial run. */
  async guided(model: Bench): Promise<Scenario> {
    const program = this.program();
    const points = openPoints(await model.attempt(program), 0, true);
    return this.#draw([{ scenario: program, points }], new Set())?.scenario ?? program;
  }

  shuffled(scenario: Scenario, waits?: number[]): Scenario {
    const faults = this.#kinds.filter((kind) => kind !== 'overtake');
    return shuffled(scenario, this.pick, faults, this.#space.faults, waits);
  }

  /** One of these with something changed, or a generated program if no change of them is valid. */
  varied(stops: Scenario[], admits: Space['admits']): Scenario {
    for (let draws = 0, stop; draws < DRAWS && (stop = this.pick(stops)); draws++) {
      const scenario = varied(stop, this.pick);
      if (admits(scenario)) return scenario;
    }
    return this.program();
  }
}

/** Several runs of one generated program. */
export function round(bench: Bench, space: Generated, seed: number): AsyncGenerator<Trial> {
  return new Chooser(space, seed).deep(bench);
}

/** The runs of a campaign's round, without end. Without a model, the places for faults are found on the bench itself. */
export async function* roundAt(
  index: number,
  seed: number,
  space: Space,
  { bench, sweep, model }: { bench: Bench; sweep: () => Promise<Scenario[]>; model?: Bench },
): AsyncGenerator<Trial> {
  const chooser = new Chooser(space, seed);
  for (const stop of space.tour.slice(index * ROUND_RUNS, (index + 1) * ROUND_RUNS))
    yield bench.attempt(stop);
  const swept = (index - SWEEP.firstRound) * SWEEP.inARound;
  for (const scenario of swept < 0 ? [] : (await sweep()).slice(swept, swept + SWEEP.inARound))
    yield bench.attempt(scenario);
  const scheduled = space.tour.filter(({ schedule }) => schedule);
  for (;;) {
    yield bench.attempt(chooser.varied(scheduled, space.admits));
    const { schedule = [], ...program } = chooser.varied(space.tour, space.admits);
    const start = { ...program, schedule: schedule.slice(0, chooser.pick(KEPT_STEPS)) };
    yield bench.attempt(chooser.shuffled(start, bench.waits));
    yield bench.attempt(chooser.shuffled(chooser.program(), bench.waits));
    if (model) yield bench.attempt(await chooser.guided(model));
    else yield* chooser.deep(bench);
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
