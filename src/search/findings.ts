// A finding is a broken property and its cause. Each cause is shrunk and reported once.

import { switchesThatExplain } from '../../properties/conformance.ts';
import type { Violation } from '../../properties/guarantees.ts';
import { type Effect, effectsOf, effectText } from '../run/history.ts';
import type { Target } from '../run/target.ts';
import { type Feature, featuresOf } from '../scenario/features.ts';
import type { Scenario } from '../scenario/types.ts';
import { faultOf, faultsOf } from './interventions.ts';
import { kindOf } from './merge.ts';
import { type ShrinkOptions, shrink, sizeOf } from './shrink.ts';
import { type Bench, CONFORMANCE, problemLike, problemsOf, type Trial } from './trial.ts';

export interface Finding extends Violation {
  /** Its history conforms, so the fault is Laravel's own, and nobody has claimed the guarantee. */
  known: boolean;
  /** The features and kinds of fault that it needs. */
  cause: string[];
  /** The round on the target that led to it. Absent when the survey of the model did. */
  round?: number;
  /** The minimal scenario, as it ran on the target. */
  trial: Trial;
  /** The same schedule without its faults. */
  unfaulted?: { holds: boolean; nextEffect?: Effect };
  /** For a conformance finding: switches under which the history would conform. */
  switches: string[];
}

/** A scenario that had a problem, as plain data. */
export interface Sighting {
  problem: Violation;
  scenario: Scenario;
  cause: string[];
}

function causeOf(scenario: Scenario): string[] {
  return [...new Set([...featuresOf(scenario), ...faultsOf(scenario)])];
}

export function sightingsOf(trial: Trial): Sighting[] {
  const { scenario } = trial;
  const problems = problemsOf(trial);
  const cause = problems.length > 0 ? causeOf(scenario) : [];
  return problems.map((problem) => ({ problem, scenario, cause }));
}

function covers(a: Sighting, b: Sighting): boolean {
  return a.cause.every((part) => b.cause.includes(part)) && kindOf(a.problem) === kindOf(b.problem);
}

/** Those that need nothing more than another one does, simplest first. */
export function simplest(sightings: Sighting[]): Sighting[] {
  const sized = sightings.map((sighting) => ({ sighting, size: sizeOf(sighting.scenario) }));
  sized.sort((a, b) => a.sighting.cause.length - b.sighting.cause.length || a.size - b.size);
  const kept: Sighting[] = [];
  for (const { sighting } of sized) if (!kept.some((other) => covers(other, sighting))) kept.push(sighting);
  return kept;
}

/** Nothing, if the scenario does not have the problem on these benches. */
export async function shrunk(
  benches: [Bench, ...Bench[]],
  { scenario, problem }: Sighting,
  options?: ShrinkOptions,
): Promise<Sighting | undefined> {
  const trial = await benches[0].attempt(scenario);
  if (!problemLike(trial, problem)) return undefined;
  const small = (await shrink(benches, trial, problem, options)).scenario;
  return { problem, scenario: small, cause: causeOf(small) };
}

/** These only say how a job comes to fail or to run again. Causes that differ in no more have one root. */
const INCIDENTAL = new Set<string>([
  'tries',
  'failure',
  'release',
  'backoff',
  'rows',
  'handlerStatements',
  'retryUntil',
  'maxExceptions',
  'repeats',
] satisfies Feature[]);

/** Shrinks only the sightings that no cause found so far accounts for. */
export async function shrinkCauses(
  bench: Bench,
  sightings: Sighting[],
  signal?: AbortSignal,
): Promise<Sighting[]> {
  const causes: Sighting[] = [];
  for (const sighting of sightings) {
    if (signal?.aborted || causes.some((cause) => covers(cause, sighting))) continue;
    const small = await shrunk([bench], sighting, { signal });
    if (small) causes.push(small);
  }
  const roots = new Map<string, Sighting>();
  for (const cause of simplest(causes)) {
    const root = `${kindOf(cause.problem)} ${cause.cause
      .filter((part) => !INCIDENTAL.has(part))
      .sort()
      .join()}`;
    if (!roots.has(root)) roots.set(root, cause);
  }
  return [...roots.values()];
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
  const effects = later.flatMap((event) =>
    'actor' in event && event.actor === victim ? effectsOf(event) : [],
  );
  // A `refuse ... at` step stands well before the command that it hits, and says itself what that would do.
  const at = typeof step === 'object' && 'at' in step ? step.at : undefined;
  return {
    holds: !problemLike(trial, problem),
    nextEffect: effects.find((effect) => at === undefined || effectText(effect) === at),
  };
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
    cause: causeOf(scenario),
    trial,
    unfaulted: await withoutFaults(bench, trial, problem),
    switches: isMismatch && target.conformance ? switchesThatExplain(trial.history, target.behaviour) : [],
  } satisfies Finding;
}
