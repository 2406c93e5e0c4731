// Every schedule of one program, within stated bounds.

import { judgeGuarantees } from '../../properties/guarantees.ts';
import { Inconclusive } from '../errors.ts';
import { settingsOf } from '../scenario/defaults.ts';
import type { Scenario } from '../scenario/types.ts';
import type { Finding } from '../search/findings.ts';
import { type Bench, CONFORMANCE, modelBench } from '../search/trial.ts';
import { withBench } from '../targets.ts';
import { Confirmation, type TargetCoverage } from './confirm.ts';
import { scenarioOf, trimmed } from './schedule.ts';
import { type Budget, MOST_MOVES, type Survey, survey } from './search.ts';
import { type ExploreOptions, type ExploreSetUp, setUpExplore } from './set-up.ts';
import { shortestRuns } from './shortest.ts';
import type { FaultKind } from './world.ts';

export type { ExploreOptions };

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
  /** One for each way in which a guarantee breaks. It is `known` if only other guarantees are required. */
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

const DEFAULT_STATES = 1_000_000;
/** The search for shortest runs keeps its worlds in memory, so it gets a smaller budget. */
const STATES_FOR_SHORTEST = 100_000;

/** Searches the model, and then runs what it found on the target, if one is given. */
export async function explore(scenario: Scenario, options: ExploreOptions = {}): Promise<ExploreResult> {
  return exploreWith(await setUpExplore(scenario, options), options);
}

export function exploreWith(setUp: ExploreSetUp, options: ExploreOptions): Promise<ExploreResult> {
  const { states = DEFAULT_STATES, time = Infinity, signal } = options;
  const budget: Budget = {
    states,
    deadline: performance.now() + time * 1000,
    signal,
    onProgress: (count) => options.onProgress?.(count),
  };
  const run = (bench: Bench) => exploreOn(bench, setUp, budget);
  return setUp.onModel ? run(modelOf(setUp)) : withBench(setUp.target, options, run);
}

/** Judged by the guarantees that the search uses. */
function modelOf({ target, space }: ExploreSetUp): Bench {
  const bench = modelBench(target);
  return {
    isModel: true,
    async attempt(scenario, options) {
      const trial = await bench.attempt(scenario, options);
      return { ...trial, ...judgeGuarantees(trial.history, space.guarantees) };
    },
  };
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

async function exploreOn(bench: Bench, setUp: ExploreSetUp, budget: Budget): Promise<ExploreResult> {
  const { target, space, claims } = setUp;
  const { scenario: program, faults, faultKinds } = space;
  const found = await survey(space, budget);
  const goals = {
    witnesses: found.witnesses,
    endings: bench.isModel || found.stoppedBy ? new Map() : found.endings,
  };
  const shortest = await shortestRuns(space, goals, { ...budget, states: STATES_FOR_SHORTEST });

  const confirmation = new Confirmation(target, bench, claims, budget);
  const model = modelOf(setUp);
  let reason = whyStopped(found);
  try {
    for (const [kind, witness] of goals.witnesses) {
      const { trail, violation } = shortest.witnesses.get(kind) ?? witness;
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
  const unbroken = claims.filter((name) => !findings.some(({ property }) => property === name));
  const brokenInSearch = [...found.witnesses.values()].map(({ violation }) => violation.property);
  // A target that is not meant to behave like Laravel need not have the model's faults.
  const unshown = target.conformance ? unbroken.filter((name) => brokenInSearch.includes(name)) : [];
  const tested = new Set([...found.tested, ...confirmation.tested]);
  const held = unbroken.filter((name) => tested.has(name) && !unshown.includes(name));
  if (unshown.length > 0) {
    reason ??= `The search broke ${unshown.join(' and ')}, but no schedule was found that does so on ${setUp.name}.`;
  }
  if (!claims.some((name) => tested.has(name))) reason ??= 'No run put a required guarantee to the test.';

  const { faultsCovered, ties, deadlocks, states, executions } = found;
  const { workers } = settingsOf(program);
  return {
    target: setUp.name,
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
