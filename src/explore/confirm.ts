// Runs what the search found on a target: each counterexample, and one schedule for each ending.

import { isDeepStrictEqual } from 'node:util';
import type { Violation } from '../../properties/guarantees.ts';
import { outcomeOf } from '../../properties/outcome.ts';
import { Inconclusive } from '../errors.ts';
import type { Target } from '../run/target.ts';
import type { Scenario } from '../scenario/types.ts';
import { type Finding, findingOf } from '../search/findings.ts';
import { kindOf } from '../search/merge.ts';
import { type Bench, CONFORMANCE, modelBench, problemLike, problemsOf, type Trial } from '../search/trial.ts';
import { fittings, trimmed } from './schedule.ts';
import { type Budget, pause } from './search.ts';

/** What was done on a real target. */
export interface TargetCoverage {
  runs: number;
  /** How many of the model's endings had their schedule run. */
  schedules: number;
  /** How many of those came to the same outcome as on the model. */
  alike: number;
}

/** Jobs that fall due together may run in either order, so the order of runs is left out. */
function gistOf({ history, facts, violations }: Trial) {
  const lists = [
    ...Object.values(outcomeOf(history, facts.catalog)),
    violations.map(({ property }) => property),
  ];
  return lists.map((list: object) =>
    Object.values(list)
      .map((item) => JSON.stringify(item))
      .sort(),
  );
}

export class Confirmation {
  readonly findings = new Map<string, Finding>();
  readonly tested = new Set<string>();
  readonly coverage: TargetCoverage = { runs: 0, schedules: 0, alike: 0 };
  readonly #target: Target;
  readonly #bench: Bench;
  readonly #claims: string[];

  constructor(target: Target, bench: Bench, claims: string[], budget: Budget) {
    this.#target = target;
    this.#claims = claims;
    this.#bench = {
      ...bench,
      attempt: async (scenario, options) => {
        const stoppedBy = bench.isModel ? undefined : await pause(budget);
        if (stoppedBy) {
          const cause = stoppedBy === 'time' ? 'The time ran out' : 'The search was interrupted';
          throw new Inconclusive(`${cause} after ${this.coverage.runs} runs on the target.`);
        }
        this.coverage.runs++;
        const trial = await bench.attempt(scenario, options);
        for (const name of trial.tested) this.tested.add(name);
        return trial;
      },
    };
  }

  /** A violation becomes a finding only once the target has shown it. */
  async counterexample(scenario: Scenario, violation: Violation): Promise<void> {
    for await (const trial of fittings(this.#bench, scenario)) {
      if (trial.mismatch) return this.#keep(trial);
      if (problemLike(trial, violation) && trial.history.unmet.length === 0)
        return this.#keep(trial, violation);
    }
  }

  async ending(scenario: Scenario): Promise<void> {
    const expected = gistOf(await modelBench(this.#target).attempt(scenario));
    for await (const trial of fittings(this.#bench, scenario)) {
      await this.#keep(trial);
      if (trial.mismatch) break;
      if (!isDeepStrictEqual(gistOf(trial), expected)) continue;
      this.coverage.alike++;
      break;
    }
    this.coverage.schedules++;
  }

  async #keep(trial: Trial, only?: Violation): Promise<void> {
    for (const problem of only ? [only] : problemsOf(trial)) {
      if (this.findings.has(kindOf(problem))) continue;
      // A step that never came up would make the saved file stale from the start.
      const schedule = trial.scenario.schedule?.filter((_, index) => !trial.history.unmet.includes(index));
      const scenario = await trimmed(this.#bench, { ...trial.scenario, schedule }, problem);
      const finding = await findingOf(this.#bench, this.#target, scenario, problem, this.#claims);
      if (finding) this.findings.set(kindOf(problem), finding);
      else if (problem.property === CONFORMANCE || this.#claims.includes(problem.property)) {
        throw new Inconclusive(
          `A run on the target broke ${problem.property}, and then would not do so again.`,
        );
      }
    }
  }
}
