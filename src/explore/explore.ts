// Every schedule of one program, within stated bounds.

import { GUARANTEES } from '../../properties/guarantees.ts';
import { Inconclusive, UsageError } from '../errors.ts';
import type { Target } from '../run/target.ts';
import { escapeControls, suggest } from '../scenario/problem.ts';
import { validateScenario } from '../scenario/read.ts';
import { settingsOf } from '../scenario/defaults.ts';
import type { Family, Scenario } from '../scenario/types.ts';
import type { Finding } from '../search/findings.ts';
import { type Bench, CONFORMANCE, modelBench } from '../search/trial.ts';
import { type AnyTargetOptions, loadTarget, withBench } from '../targets.ts';
import { Confirmation, type TargetCoverage } from './confirm.ts';
import { modelTarget } from './model.ts';
import { scenarioOf, trimmed } from './schedule.ts';
import { type Budget, MOST_MOVES, type Survey, survey } from './search.ts';
import { shortestRuns } from './shortest.ts';
import { FAULT_KINDS, type FaultKind, type Space } from './world.ts';

export interface ExploreOptions extends AnyTargetOptions {
  /** The model's queue, when there is no `target`. The default is `redis`. */
  family?: Family;
  /** The default is the scenario's own setting, or else 2. */
  workers?: number;
  /** The most faults in one run. The default is 1. */
  faults?: number;
  without?: FaultKind[];
  /** Required besides those that the scenario lists. */
  require?: string[];
  /** The budget: how many states may be visited. */
  states?: number;
  seconds?: number;
  signal?: AbortSignal;
  onProgress?(states: number): void;
}

export interface Bounds {
  workers: number;
  faults: number;
  faultKinds: FaultKind[];
  /** Every run with this many faults or fewer was covered; -1 if not even those with none. */
  faultsCovered: number;
  /** Some jobs fell due together, or the target may answer in two ways. Only the usual way was followed. */
  ties: boolean;
  /** Some runs come to a deadlock. They were judged only up to it. */
  deadlocks: boolean;
}

export interface ExploreResult {
  target: string;
  description: string;
  verdict: 'pass' | 'fail' | 'inconclusive';
  /** Why the bounds were not exhausted, or nothing can be concluded. */
  reason?: string;
  /** The bounds were exhausted. */
  complete: boolean;
  /** One for each broken guarantee. It is `known` if other guarantees are required and this one is not. */
  findings: Finding[];
  /** The required guarantees that were put to the test and never broken. Proved only if `complete`. */
  held: string[];
  /** The required guarantees that no run put to the test. */
  untested: string[];
  bounds: Bounds;
  states: number;
  executions: number;
  /** How many distinct ways the program can end. */
  endings: number;
  onTarget?: TargetCoverage;
}

export const DEFAULT_STATES = 1_000_000;
const DEFAULT_WORKERS = 2;
/** The search for shortest runs keeps its worlds in memory, so it gets a smaller budget. */
const STATES_FOR_SHORTEST = 40_000;

/** Searches the model, and then runs what it found on the target, if one is given. */
export async function explore(scenario: Scenario, options: ExploreOptions = {}): Promise<ExploreResult> {
  const { faults = 1, without = [], states = DEFAULT_STATES, seconds = Infinity, signal } = options;
  for (const [name, count] of Object.entries({ faults, states })) {
    if (!Number.isInteger(count) || count < 0) throw new UsageError(`${name} must be a whole number.`);
  }
  requireAmong('kind of fault', without, FAULT_KINDS);
  const { schedule: _schedule, expect: _expect, finding: _finding, target: _target, ...given } = scenario;
  const workers = options.workers ?? scenario.settings?.workers ?? DEFAULT_WORKERS;
  const required = [...new Set([...(scenario.require ?? []), ...(options.require ?? [])])];
  const program = validateScenario({
    ...given,
    settings: { ...scenario.settings, workers },
    ...(required.length > 0 && { require: required }),
  });

  const isReal = (options.target ?? options.targetCommand) !== undefined;
  const target = isReal ? await loadTarget(options) : chosenModel(options);
  if (options.family !== undefined && options.family !== target.family) {
    throw new UsageError(`${target.name} is of the ${target.family} family. Leave out --family.`);
  }
  const guarantees = GUARANTEES;
  const names = [...guarantees, ...(target.guarantees ?? [])].map(({ name }) => name);
  requireAmong('guarantee', required, names);

  const faultKinds = FAULT_KINDS.filter((kind) => !without.includes(kind));
  const space: Space = { scenario: program, behaviour: target.behaviour, guarantees, faults, faultKinds };
  const budget: Budget = {
    states,
    deadline: performance.now() + seconds * 1000,
    signal,
    onProgress: (count) => options.onProgress?.(count),
  };
  const claims = required.length > 0 ? [...required, ...target.claims] : names;
  const run = (bench: Bench) => exploreOn(bench, target, space, budget, claims);
  return isReal ? withBench(target, options, run) : run(modelBench(target));
}

function requireAmong(what: string, given: string[], choices: readonly string[]): void {
  const wrong = given.find((name) => !choices.includes(name));
  if (wrong === undefined) return;
  throw new UsageError(`There is no ${what} "${escapeControls(wrong)}". ${suggest(wrong, choices)}`);
}

function chosenModel(options: ExploreOptions): Target {
  const stray = (['app', 'php', 'connector', 'setup', 'redisClient'] as const).find((name) => options[name]);
  if (stray) {
    throw new UsageError(
      `The option "${stray}" has no effect on the model. Add --target laravel-redis or --target laravel-database.`,
    );
  }
  return modelTarget(options.family ?? 'redis', options);
}

function whyStopped({ stoppedBy, states }: Survey): string | undefined {
  const count = states.toLocaleString('en');
  const less = 'or explore less: fewer jobs, --workers or --faults.';
  const reasons = {
    states: `The budget of ${count} states ran out. Raise --states, ${less}`,
    time: `The time ran out after ${count} states. Raise --time, ${less}`,
    signal: `The search was interrupted after ${count} states.`,
    length: `A run had not ended after ${MOST_MOVES} moves. Does a job run for ever?`,
  };
  return stoppedBy && reasons[stoppedBy];
}

async function exploreOn(
  bench: Bench,
  target: Target,
  space: Space,
  budget: Budget,
  claims: string[],
): Promise<ExploreResult> {
  const { scenario: program, faults, faultKinds } = space;
  const found = await survey(space, budget);
  const goals = {
    witnesses: found.witnesses,
    endings: bench.isModel || found.stoppedBy ? new Map() : found.endings,
  };
  const shortest = await shortestRuns(space, goals, { ...budget, states: STATES_FOR_SHORTEST });

  const confirmation = new Confirmation(target, bench, claims, budget);
  const model = modelBench(target);
  let reason = whyStopped(found);
  try {
    for (const [property, witness] of goals.witnesses) {
      const { trail, violation } = shortest.witnesses.get(property) ?? witness;
      await confirmation.counterexample(
        await trimmed(model, scenarioOf(program, trail), violation),
        violation,
      );
    }
    for (const [ending, trail] of goals.endings) {
      await confirmation.ending(scenarioOf(program, shortest.endings.get(ending) ?? trail));
    }
  } catch (error) {
    if (!(error instanceof Inconclusive)) throw error;
    reason ??= error.message;
  }

  const complete = reason === undefined;
  const rank = ({ property, known }: Finding) =>
    property === CONFORMANCE ? -1 : known ? claims.length : claims.indexOf(property);
  const findings = [...confirmation.findings.values()].sort((a, b) => rank(a) - rank(b));
  const unbroken = claims.filter((name) => !confirmation.findings.has(name));
  // A target that is not meant to behave like Laravel need not have the model's faults.
  const unshown = target.conformance ? unbroken.filter((name) => found.witnesses.has(name)) : [];
  const tested = new Set([...found.tested, ...confirmation.tested]);
  const held = unbroken.filter((name) => tested.has(name) && !unshown.includes(name));
  if (unshown.length > 0) {
    reason ??= `The search broke ${unshown.join(' and ')}, but no schedule was found that does so on ${target.name}.`;
  }
  if (!claims.some((name) => tested.has(name))) reason ??= 'No run put a required guarantee to the test.';

  const { faultsCovered, ties, deadlocks, states, executions } = found;
  const workers = settingsOf(program).workers;
  return {
    target: target.name,
    description: target.description,
    verdict: findings.some(({ known }) => !known) ? 'fail' : reason ? 'inconclusive' : 'pass',
    reason,
    complete,
    findings,
    held,
    untested: unbroken.filter((name) => !tested.has(name)),
    bounds: { workers, faults, faultKinds: [...faultKinds], faultsCovered, ties, deadlocks },
    states,
    executions,
    endings: found.endings.size,
    onTarget: bench.isModel ? undefined : confirmation.coverage,
  };
}
