// Runs the same scenarios on two Laravels, and says what the second one fixes, breaks and merely changes.
// Neither is held to the model, since a fix is a departure from it.

import { isDeepStrictEqual } from 'node:util';
import { Inconclusive } from '../errors.ts';
import type { Target } from '../run/target.ts';
import type { Scenario } from '../scenario/types.ts';
import { type Sighting, shrinkCauses, sightingsOf, simplest } from '../search/findings.ts';
import { round, type Space } from '../search/round.ts';
import { type Bench, modelBench, type Trial } from '../search/trial.ts';
import type { ServiceOptions } from '../services/services.ts';
import { withBench } from '../targets.ts';
import { CHANGES, type Difference, differencesBetween, pairOf } from './pair.ts';

export interface Work extends ServiceOptions {
  /** Scenarios to run as they are. */
  scenarios?: Scenario[];
  /** A campaign of generated ones. */
  generate?: { space: Space; seed: number; runs: number; seconds: number };
  signal?: AbortSignal;
  onProgress?(runs: number): void;
}

export interface Shown extends Difference {
  base: Trial;
  candidate: Trial;
}

export interface Comparison {
  runs: number;
  differences: Shown[];
}

/** The model is fast, so it looks for rare cases among this many runs, whatever the budget. */
const MODEL_RUNS = 4000;

/** Most differences need an unusual program and no fault, so most programs get only their serial run. */
const PROGRAMS_FOR_EACH_DEEP_ONE = 6;

async function* rounds(bench: Bench, space: Space, seed: number): AsyncGenerator<Trial> {
  for (const scenario of space.tour) yield bench.attempt(scenario);
  for (let index = 0; ; index++) {
    for await (const trial of round(bench, space, seed + index)) {
      yield trial;
      if (index % PROGRAMS_FOR_EACH_DEEP_ONE !== 0) break;
    }
  }
}

async function sightingsIn(
  trials: AsyncIterable<Trial>,
  isOver: (runs: number) => boolean | undefined,
): Promise<Sighting[]> {
  const sightings: Sighting[] = [];
  let runs = 0;
  for await (const trial of trials) {
    sightings.push(...sightingsOf(trial));
    if (isOver(++runs)) break;
  }
  return simplest(sightings);
}

/** What the model knows to be worth running: the base's own faults, and where the two versions differ. */
async function leads(base: Target, candidate: Target, { generate, signal }: Work) {
  if (!generate) return { faults: [], differences: [] };
  const { space, seed } = generate;
  const find = async (bench: Bench) =>
    shrinkCauses(
      bench,
      await sightingsIn(rounds(bench, space, seed), (done) => done >= MODEL_RUNS || signal?.aborted),
      signal,
    );
  const alike = isDeepStrictEqual(base.behaviour, candidate.behaviour);
  return {
    faults: await find(modelBench(base)),
    differences: alike ? [] : await find(pairOf(modelBench(base), modelBench(candidate))),
  };
}

export function compare(base: Target, candidate: Target, work: Work): Promise<Comparison> {
  const unjudged = (target: Target) => ({ ...target, conformance: false });
  return withBench(unjudged(base), work, (before) =>
    withBench(unjudged(candidate), work, async (after) =>
      compareOn(before, after, await leads(base, candidate, work), work),
    ),
  );
}

async function compareOn(
  base: Bench,
  candidate: Bench,
  known: Awaited<ReturnType<typeof leads>>,
  work: Work,
): Promise<Comparison> {
  const { scenarios = [], generate, signal } = work;
  const pair = pairOf(base, candidate);
  let runs = 0;
  const count = () => {
    runs++;
    work.onProgress?.(runs);
  };
  async function tryAll(all: Scenario[]): Promise<Sighting[]> {
    const found: Sighting[] = [];
    for (const scenario of all) {
      if (signal?.aborted) break;
      found.push(...sightingsOf(await pair.attempt(scenario)));
      count();
    }
    return found;
  }

  const minimal = await tryAll(known.differences.map(({ scenario }) => scenario));
  const sightings = await tryAll([...scenarios, ...known.faults.map(({ scenario }) => scenario)]);
  if (generate) {
    const deadline = performance.now() + generate.seconds * 1000;
    const isOver = (done: number) => (
      count(), done >= generate.runs || performance.now() >= deadline || signal?.aborted
    );
    sightings.push(...(await sightingsIn(rounds(pair, generate.space, generate.seed), isOver)));
  }
  const unshrunk = simplest([...minimal, ...sightings]).filter((sighting) => !minimal.includes(sighting));
  const causes = simplest([...minimal, ...(await shrinkCauses(pair, unshrunk, signal))]);
  if (signal?.aborted) throw new Inconclusive('The comparison was interrupted.');

  const differences: Shown[] = [];
  for (const { scenario, problem } of causes) {
    const trials = { base: await base.attempt(scenario), candidate: await candidate.attempt(scenario) };
    const difference = differencesBetween(trials.base, trials.candidate).find(
      ({ property, variant }) => property === problem.property && variant === problem.variant,
    );
    if (!difference)
      throw new Inconclusive(`A difference in ${problem.property} did not show again on the same scenario.`);
    differences.push({ ...difference, ...trials });
  }
  const rank = ({ variant }: Difference) => CHANGES.indexOf(variant);
  return {
    runs,
    differences: differences.sort((a, b) => rank(a) - rank(b) || (a.property < b.property ? -1 : 1)),
  };
}
