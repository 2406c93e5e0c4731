// A finding is a broken property and its cause. Each cause is shrunk and reported once.

import { switchesThatExplain } from '../../properties/conformance.ts';
import type { Violation } from '../../properties/guarantees.ts';
import { Inconclusive } from '../errors.ts';
import { type Effect, effectsOf } from '../run/history.ts';
import type { Target } from '../run/target.ts';
import { featuresOf } from '../scenario/features.ts';
import type { Scenario } from '../scenario/types.ts';
import { faultOf, faultsOf } from './interventions.ts';
import { countsCommands, shrink } from './shrink.ts';
import { type Bench, CONFORMANCE, modelBench, problemLike, problemsOf, type Trial } from './trial.ts';

export interface Finding extends Violation {
  /** Its history conforms, so the fault is Laravel's own, and nobody has claimed the guarantee. */
  known: boolean;
  /** The features and kinds of fault that it needs. */
  cause: string[];
  /** The minimal scenario, as it ran on the target. */
  trial: Trial;
  /** The same schedule without its faults. */
  unfaulted?: { holds: boolean; nextEffect?: Effect };
  /** For a conformance finding: switches under which the history would conform. */
  switches: string[];
}

function causeOf(scenario: Scenario): Set<string> {
  return new Set([...featuresOf(scenario), ...faultsOf(scenario)]);
}

function covers(finding: Finding, { property, variant }: Violation, cause: Set<string>): boolean {
  return (
    finding.property === property &&
    finding.variant === variant &&
    finding.cause.every((part) => cause.has(part))
  );
}

async function withoutFaults(
  bench: Bench,
  { scenario, history }: Trial,
  problem: Violation,
): Promise<Finding['unfaulted']> {
  const { schedule = [] } = scenario;
  const first = schedule.findIndex(faultOf);
  const step = schedule[first];
  if (step === undefined) return undefined;
  const trial = await bench.attempt({ ...scenario, schedule: schedule.filter((each) => !faultOf(each)) });
  const victim = Object.values(step)[0];
  const later = trial.history.events.slice(history.stepEnds[first - 1] ?? 0);
  const [nextEffect] = later.flatMap((event) =>
    'actor' in event && event.actor === victim ? effectsOf(event) : [],
  );
  return { holds: !problemLike(trial, problem), nextEffect };
}

/** Runs a scenario that had a problem once more, and gathers what its report needs. */
export async function findingOf(
  bench: Bench,
  target: Target,
  scenario: Scenario,
  like: Violation,
  claims: string[],
) {
  const trial = await bench.attempt(scenario, { describe: true, repeatable: true });
  const problem = problemLike(trial, like);
  if (!problem || trial.history.unmet.length > 0) return undefined;
  const isMismatch = problem.property === CONFORMANCE;
  return {
    ...problem,
    known: !isMismatch && !claims.includes(problem.property),
    cause: [...causeOf(scenario)],
    trial,
    unfaulted: await withoutFaults(bench, trial, problem),
    switches: isMismatch && target.conformance ? switchesThatExplain(trial.history, target.behaviour) : [],
  } satisfies Finding;
}

export class Findings {
  list: Finding[] = [];
  readonly model: Bench;
  readonly #bench: Bench;
  readonly #target: Target;
  readonly #claims: string[];
  readonly #signal?: AbortSignal;
  /** Found on the model, but not shown by the target under the same schedule. */
  readonly #unconfirmed = new Set<string>();

  constructor(bench: Bench, target: Target, claims: string[], signal?: AbortSignal) {
    this.model = modelBench(target);
    this.#bench = bench;
    this.#target = target;
    this.#claims = claims;
    this.#signal = signal;
  }

  get failing(): boolean {
    return this.list.some(({ known }) => !known);
  }

  /** `on` is where the trial ran. Nothing becomes a finding before the target has shown it. */
  async consider(trial: Trial, on: Bench): Promise<void> {
    const problems = problemsOf(trial);
    if (problems.length === 0) return;
    const cause = causeOf(trial.scenario);
    for (const problem of problems) {
      if (this.failing || this.list.some((finding) => covers(finding, problem, cause))) continue;
      const finding =
        (await this.#shrinkOnModel(trial, on, problem)) ?? (await this.#shrinkOnTarget(trial, on, problem));
      if (!finding) continue;
      this.list = [...this.list.filter((other) => !covers(finding, other, new Set(other.cause))), finding];
    }
  }

  #confirm({ scenario }: Trial, problem: Violation): Promise<Finding | undefined> {
    return findingOf(this.#bench, this.#target, scenario, problem, this.#claims);
  }

  /** The model is far faster than a server, and a target that conforms does as it does. */
  async #shrinkOnModel(trial: Trial, on: Bench, problem: Violation): Promise<Finding | undefined> {
    if (!this.#target.conformance || problem.property === CONFORMANCE) return undefined;
    const start = on.isModel ? trial : await this.model.attempt(trial.scenario);
    if (!problemLike(start, problem)) return undefined;
    const small = await shrink(this.model, start, problem, this.#signal);
    const key = JSON.stringify([problem.property, small.scenario]);
    if (small.scenario.schedule?.some(countsCommands) || this.#unconfirmed.has(key)) return undefined;
    const finding = await this.#confirm(small, problem);
    if (finding) return finding;
    // The target may differ because it has a bug.
    this.#unconfirmed.add(key);
    const real = await this.#bench.attempt(small.scenario);
    if (real.mismatch) await this.consider(real, this.#bench);
    return undefined;
  }

  async #shrinkOnTarget(trial: Trial, on: Bench, problem: Violation): Promise<Finding | undefined> {
    if (on.isModel || this.failing) return undefined;
    const finding = await this.#confirm(await shrink(this.#bench, trial, problem, this.#signal), problem);
    if (finding) return finding;
    throw new Inconclusive(
      `An unstable finding: a run broke ${problem.property}, and the same scenario then did not. ` +
        'The target depends on something that queuecheck does not control, such as real time or chance.',
    );
  }
}
