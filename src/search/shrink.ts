// Reduces program, schedule and faults together, until nothing more can go.

import type { Violation } from '../../properties/guarantees.ts';
import { canonical, complexity, simplerPrograms } from '../scenario/simplify.ts';
import type { Scenario, Step } from '../scenario/types.ts';
import { jobNamesOf } from '../scenario/walk.ts';
import { faultsOf, type InterventionKind, interventionsAt, openPoints } from './interventions.ts';
import { type Bench, problemLike, type Trial } from './trial.ts';

/** How many schedules of smaller programs may be searched. A count, so that a seed fixes the result. */
const SEARCH_RUNS = { model: 400, target: 150 };

export function countsCommands(step: Step): step is { run: string; steps: number } {
  return typeof step !== 'string' && 'steps' in step;
}

/** A count of commands holds on one target only, so a step that names an effect is better. */
export function sizeOf(scenario: Scenario): number {
  return complexity(scenario) + (scenario.schedule ?? []).filter(countsCommands).length;
}

function plainerSteps(step: Step): Step[] {
  if (typeof step === 'string') return [];
  if (countsCommands(step))
    return [
      { run: step.run },
      ...Array.from({ length: step.steps - 1 }, (_, less) => ({ ...step, steps: less + 1 })),
    ];
  if ('until' in step) return [{ run: step.run }];
  if ('at' in step) return [{ refuse: step.refuse }];
  return [];
}

function* shorterSchedules(scenario: Scenario): Generator<Scenario> {
  const { schedule = [] } = scenario;
  for (let length = schedule.length; length > 0; length = length > 3 ? length >> 1 : length - 1) {
    for (let from = schedule.length - length; from >= 0; from -= length > 2 ? length : 1) {
      yield { ...scenario, schedule: schedule.toSpliced(from, length) };
    }
  }
  for (const [index, step] of schedule.entries()) {
    for (const plainer of plainerSteps(step)) yield { ...scenario, schedule: schedule.with(index, plainer) };
  }
}

function* reductions(scenario: Scenario): Generator<Scenario> {
  yield* shorterSchedules(scenario);
  yield* simplerPrograms(scenario);
}

class Shrinker {
  best: Trial;
  readonly #bench: Bench;
  readonly #problem: Violation;
  readonly #signal?: AbortSignal;
  readonly #tried = new Set<string>();
  #searchRuns: number;

  constructor(bench: Bench, trial: Trial, problem: Violation, signal?: AbortSignal) {
    this.best = trial;
    this.#bench = bench;
    this.#problem = problem;
    this.#signal = signal;
    this.#searchRuns = SEARCH_RUNS[bench.isModel ? 'model' : 'target'];
  }

  #isWorthTrying(scenario: Scenario): boolean {
    const key = JSON.stringify(scenario);
    if (this.#signal?.aborted || this.#tried.has(key) || sizeOf(scenario) >= sizeOf(this.best.scenario))
      return false;
    this.#tried.add(key);
    return true;
  }

  async adopt(scenario: Scenario): Promise<boolean> {
    const trial = await this.#bench.attempt(scenario);
    if (!problemLike(trial, this.#problem)) return false;
    // A step that never came up would make the saved file stale from the start.
    const { unmet } = trial.history;
    if (unmet.length === 0) {
      this.best = trial;
      return true;
    }
    const schedule = scenario.schedule?.flatMap((step, index) =>
      unmet.includes(index)
        ? plainerSteps(step).filter(() => typeof step !== 'string' && 'until' in step)
        : step,
    );
    return this.adopt({ ...scenario, schedule });
  }

  async reduce(): Promise<boolean> {
    for (const candidate of reductions(this.best.scenario)) {
      if (this.#isWorthTrying(candidate) && (await this.adopt(candidate))) return true;
    }
    return false;
  }

  /** A smaller program may need its fault in another place, and this one may have a shorter schedule. */
  async reschedule(): Promise<boolean> {
    const { scenario } = this.best;
    if (!scenario.schedule?.length) return false;
    const kinds = new Set<InterventionKind>([...faultsOf(scenario), 'overtake']);
    const jobs = jobNamesOf(scenario).length;
    const smaller = [...simplerPrograms(scenario)].filter((program) => jobNamesOf(program).length < jobs);
    for (const program of [scenario, ...smaller]) {
      if (this.#searchRuns-- <= 0) return false;
      const serial = await this.#bench.attempt({ ...program, schedule: [] });
      const candidates = openPoints(serial, 0, this.#bench.isModel)
        .filter(({ idling }) => !idling)
        .flatMap((point) =>
          [...kinds].flatMap((kind) =>
            interventionsAt(serial.scenario, point, kind, this.#bench.waits).slice(0, 4),
          ),
        )
        .map((each) => each.scenario)
        .sort((a, b) => sizeOf(a) - sizeOf(b));
      for (const candidate of candidates) {
        if (
          this.#searchRuns > 0 &&
          this.#isWorthTrying(candidate) &&
          this.#searchRuns-- &&
          (await this.adopt(candidate))
        )
          return true;
      }
    }
    return false;
  }
}

/** The smallest scenario found that still has the problem, under plain names. An abort keeps the best so far. */
export async function shrink(
  benches: Bench | [Bench, ...Bench[]],
  trial: Trial,
  problem: Violation,
  signal?: AbortSignal,
): Promise<Trial> {
  const bench = Array.isArray(benches) ? benches[0] : benches;
  const shrinker = new Shrinker(bench, trial, problem, signal);
  if (trial.history.unmet.length > 0) await shrinker.adopt(trial.scenario);
  for (let smaller = true; smaller; ) smaller = (await shrinker.reduce()) || (await shrinker.reschedule());
  await shrinker.adopt(canonical(shrinker.best.scenario));
  return shrinker.best;
}
