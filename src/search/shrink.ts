// Reduces program, schedule and faults together, until nothing more can go.

import type { Violation } from '../../properties/guarantees.ts';
import { canonical, complexity, simplerPrograms } from '../scenario/simplify.ts';
import type { Scenario, Step } from '../scenario/types.ts';
import { jobNamesOf } from '../scenario/walk.ts';
import { faultsOf, type InterventionKind, singleInterventions } from './interventions.ts';
import {
  boldCuts,
  countsCommands,
  plainerSteps,
  rewordedSchedules,
  shorterSchedules,
  soleFaults,
} from './schedules.ts';
import { withOtherOutcomes } from './vary.ts';
import { type Bench, problemLike, type Trial } from './trial.ts';

/** How many schedules of smaller programs may be searched. A count, so that a seed fixes the result. */
const SEARCH_RUNS = { model: 80, target: 120 };

export interface ShrinkOptions {
  /** An abort keeps the best so far. */
  signal?: AbortSignal;
  /** Whether a scenario with another cause may stand in. Without it, none is tried. */
  admits?: (scenario: Scenario) => boolean;
}

/** A count of commands holds on one target only, so a step that names an effect is better. */
export function sizeOf(scenario: Scenario): number {
  return complexity(scenario) + (scenario.schedule ?? []).filter(countsCommands).length;
}

/** Among equals the first in the alphabet wins, so that different starts end at the same scenario. */
function isSimpler(a: Scenario, b: Scenario): boolean {
  const gain = sizeOf(b) - sizeOf(a);
  return Math.abs(gain) > 1e-6 ? gain > 0 : JSON.stringify(a.schedule) < JSON.stringify(b.schedule);
}

class Shrinker {
  best: Trial;
  readonly #benches: [Bench, ...Bench[]];
  readonly #problem: Violation;
  readonly #signal?: AbortSignal;
  readonly #admits: ShrinkOptions['admits'];
  readonly #failed = new Set<string>();
  #searchRuns: number;

  constructor(
    benches: [Bench, ...Bench[]],
    trial: Trial,
    problem: Violation,
    { signal, admits }: ShrinkOptions,
  ) {
    this.best = trial;
    this.#benches = benches;
    this.#problem = problem;
    this.#signal = signal;
    this.#admits = admits;
    this.#searchRuns = SEARCH_RUNS[benches[0].isModel ? 'model' : 'target'];
  }

  /** Its run, if it has the problem. A step that never came up would make the saved file stale, and goes. */
  async showing(scenario: Scenario, bench = this.#benches[0]): Promise<Trial | undefined> {
    const trial = await bench.attempt(scenario);
    if (!problemLike(trial, this.#problem)) return undefined;
    const { unmet } = trial.history;
    if (unmet.length === 0) return trial;
    const schedule = scenario.schedule?.flatMap((step, index) =>
      unmet.includes(index)
        ? plainerSteps(step).filter(() => typeof step !== 'string' && 'until' in step)
        : step,
    );
    return this.showing({ ...scenario, schedule }, bench);
  }

  /**
   * Adopts the first simpler candidate that has the problem. Each bench tries one at a time, and what was
   * tried beyond the winner is forgotten, so their number changes nothing.
   */
  async #adoptFirst(candidates: Iterable<Scenario>, most = Infinity): Promise<boolean> {
    const source = candidates[Symbol.iterator]();
    for (let left = most; !this.#signal?.aborted; ) {
      const batch = new Map<string, Scenario>();
      for (let next; batch.size < Math.min(left, this.#benches.length) && !(next = source.next()).done; ) {
        const key = JSON.stringify(next.value);
        if (!this.#failed.has(key) && isSimpler(next.value, this.best.scenario)) batch.set(key, next.value);
      }
      if (batch.size === 0) break;
      const outcomes = await Promise.allSettled(
        [...batch.values()].map((scenario, index) => this.showing(scenario, this.#benches[index])),
      );
      for (const [index, key] of [...batch.keys()].entries()) {
        const outcome = outcomes[index];
        if (outcome?.status === 'rejected') throw outcome.reason;
        if (outcome?.value) {
          this.best = outcome.value;
          return true;
        }
        this.#failed.add(key);
        left--;
      }
    }
    return false;
  }

  *#under(schedules: Iterable<Step[]>): Generator<Scenario> {
    const { scenario } = this.best;
    for (const schedule of schedules) yield { ...scenario, schedule };
  }

  /** Each kind of reduction goes on for as long as it gains, so that the others are not tried anew after each. */
  async reduce(): Promise<boolean> {
    const start = this.best;
    const kinds = [
      () => this.#under(boldCuts(this.best)),
      () => this.#fewerJobs(),
      () => this.#under(shorterSchedules(this.best.scenario.schedule ?? [])),
      () => simplerPrograms(this.best.scenario),
      () => this.#under(rewordedSchedules(this.best)),
    ];
    for (const candidates of kinds) while (await this.#adoptFirst(candidates()));
    return this.best !== start;
  }

  *#fewerJobs(): Generator<Scenario> {
    const { scenario } = this.best;
    const jobs = jobNamesOf(scenario).length;
    if (jobs < 2) return;
    for (const program of simplerPrograms(scenario)) if (jobNamesOf(program).length < jobs) yield program;
  }

  /** A smaller program may need its fault in another place, and this one may have a shorter schedule. */
  async reschedule(): Promise<boolean> {
    const { scenario } = this.best;
    if (!scenario.schedule?.length) return false;
    const [bench] = this.#benches;
    const faults = faultsOf(scenario);
    const kinds = new Set<InterventionKind>(faults.length > 0 ? faults : ['overtake']);
    for (const program of [...this.#fewerJobs(), scenario]) {
      if (this.#searchRuns-- <= 0 || this.#signal?.aborted) return false;
      const serial = await bench.attempt({ ...program, schedule: [] });
      const candidates = singleInterventions(serial, [...kinds], bench)
        .map((each) => each.scenario)
        .sort((a, b) => sizeOf(a) - sizeOf(b));
      if (await this.#search(candidates)) return true;
    }
    return false;
  }

  /** What took a stall or a clock jump may also come of one failed command, or of a job that ends otherwise. */
  async recast(): Promise<boolean> {
    const { scenario } = this.best;
    const admits = this.#admits;
    if (!admits || !scenario.schedule?.length) return false;
    const program = { ...scenario, schedule: [] };
    const serial = await this.#benches[0].attempt(program);
    const faulted = soleFaults(serial).map((schedule) => ({ ...program, schedule }));
    return this.#search([...withOtherOutcomes(program), ...faulted].filter(admits));
  }

  async #search(candidates: Scenario[]): Promise<boolean> {
    const before = this.#failed.size;
    const adopted = await this.#adoptFirst(candidates, this.#searchRuns >> 1);
    this.#searchRuns -= this.#failed.size - before;
    return adopted;
  }
}

/** The smallest scenario found that still has the problem, under plain names. */
export async function shrink(
  benches: Bench | [Bench, ...Bench[]],
  trial: Trial,
  problem: Violation,
  options: ShrinkOptions = {},
): Promise<Trial> {
  const shrinker = new Shrinker(Array.isArray(benches) ? benches : [benches], trial, problem, options);
  if (trial.history.unmet.length > 0) shrinker.best = (await shrinker.showing(trial.scenario)) ?? trial;
  while ((await shrinker.reduce()) || (await shrinker.recast()) || (await shrinker.reschedule()));
  return (await shrinker.showing(canonical(shrinker.best.scenario))) ?? shrinker.best;
}
