// The work that one core does for a campaign, in its own namespace. Each piece depends only on the plan
// and on its arguments, and both are plain data, so any station on any thread gives the same answer.

import { hash } from 'node:crypto';
import type { Violation } from '../../properties/guarantees.ts';
import type { RunOptions } from '../run/run.ts';
import type { Target } from '../run/target.ts';
import type { Scenario } from '../scenario/types.ts';
import { type RunSummary, summaryOf } from './coverage.ts';
import { type Sighting, shrinkCauses, sightingsOf, simplest } from './findings.ts';
import { kindOf } from './merge.ts';
import { type Bounds, roundAt, spaceOf, surveyAt } from './round.ts';
import { sweepOf } from './sweep.ts';
import { type Bench, CONFORMANCE, modelBench, type Trial } from './trial.ts';

export interface Plan extends Bounds {
  seed: number;
  claims: string[];
}

export interface RoundResult {
  runs: RunSummary[];
  /** The first of each kind. A failing one ends the round. */
  sightings: Sighting[];
}

export interface Station {
  /** A round on the target. */
  hunt(index: number, runs: number): Promise<RoundResult>;
  /** A round on the model. */
  survey(index: number, runs: number): Promise<Sighting[]>;
  /** Shrinks sightings on the model, to one for each cause. */
  explain(sightings: Sighting[]): Promise<Sighting[]>;
  attempt(scenario: Scenario, options?: RunOptions): Promise<Trial>;
}

export function fails({ property }: Violation, claims: string[]): boolean {
  return property === CONFORMANCE || claims.includes(property);
}

function seedOf(...parts: (number | string)[]): number {
  return hash('sha1', parts.join(), 'buffer').readInt32BE();
}

export function stationOn(target: Target, bench: Bench, plan: Plan, signal?: AbortSignal): Station {
  const space = spaceOf(plan);
  const model = modelBench(target);
  let swept: Promise<Scenario[]> | undefined;
  const sweep = () => (swept ??= sweepOf(space, bench, plan.seed, signal));
  const means = { bench, sweep, model: target.conformance ? model : undefined };
  return {
    async hunt(index, count) {
      const runs: RunSummary[] = [];
      const firsts = new Map<string, Sighting>();
      for await (const trial of roundAt(index, seedOf(plan.seed, index), space, means)) {
        runs.push(summaryOf(trial));
        const sightings = sightingsOf(trial);
        const failing = sightings.find(({ problem }) => fails(problem, plan.claims));
        if (failing) return { runs, sightings: [failing] };
        for (const each of sightings)
          if (!firsts.has(kindOf(each.problem))) firsts.set(kindOf(each.problem), each);
        if (runs.length === count || signal?.aborted) break;
      }
      return { runs, sightings: [...firsts.values()] };
    },
    async survey(index, count) {
      const sightings: Sighting[] = [];
      let runs = 0;
      for await (const trial of surveyAt(index, seedOf(plan.seed, 'survey', index), space, model)) {
        sightings.push(...sightingsOf(trial));
        if (++runs === count) break;
      }
      return simplest(sightings);
    },
    explain: (sightings) => shrinkCauses(model, sightings, signal),
    attempt: (scenario, options) => bench.attempt(scenario, options),
  };
}
