// Runs a scenario file as it is written, and holds it to its `expect`.

import { type Difference, outcomeOf, unmetExpectations } from '../../properties/outcome.ts';
import type { Target } from '../run/target.ts';
import type { ScenarioFile } from '../scenario/read.ts';
import { brokenRules } from '../scenario/rules.ts';
import type { Outcome, Step } from '../scenario/types.ts';
import { usedAmong } from './interventions.ts';
import { countsCommands } from './schedules.ts';
import { type Bench, guaranteesOf, modelBench, type Trial } from './trial.ts';

export interface Replay {
  file: string;
  conforms: boolean;
  outcome: Outcome;
  violations: string[];
  /** Where the run differs from the file's `expect`. */
  differences: Difference[];
  /** Why the schedule could not be followed: a saved case is stale, or the target is at fault. */
  unfollowed?: string;
  stale: boolean;
  passed: boolean;
  trial: Trial;
}

function whyUnmet(step: Step | undefined): [cause: string, fix: string] {
  const { run, until, crash, drop, refuse, at }: Record<string, unknown> =
    typeof step === 'object' ? step : {};
  const fix =
    'Check that this actor is the one that has that effect, and that the steps before let it get there.';
  if (typeof until === 'string') return [`${String(run)} never comes to "${until}"`, fix];
  if (typeof at === 'string') return [`${String(refuse)} never comes to "${at}"`, fix];
  const stopFirst = 'Stop it in the middle first, with { run: ..., until: ... }.';
  if (typeof crash === 'string') return [`${crash} is not doing anything when it is crashed`, stopFirst];
  if (typeof drop === 'string') return [`${drop} is not waiting for a reply that could be lost`, stopFirst];
  return [
    `${String(refuse)} sends no more commands to refuse`,
    'Move this step before the one that runs it.',
  ];
}

/** Throws a UsageError if the file needs what the target cannot do, or names a guarantee that it lacks. */
export function requireSuited(target: Target, source: ScenarioFile): void {
  const [problem] = brokenRules(
    source.scenario,
    guaranteesOf(target).map(({ name }) => name),
  );
  if (problem) throw source.errorAt(problem.path, problem.cause, problem.fix);
  const missing = usedAmong(target.unsupported ?? [], source.scenario);
  if (missing.length === 0) return;
  throw source.errorAt(
    ['requests'],
    `this scenario needs ${missing.join(' and ')}, which the target ${target.name} does not support`,
    'Take that out, or choose another --target.',
  );
}

export async function replay(target: Target, bench: Bench, source: ScenarioFile): Promise<Replay> {
  requireSuited(target, source);
  const { scenario, file } = source;
  const { schedule = [] } = scenario;
  const saved = scenario.finding !== undefined;
  const trial = await bench.attempt(scenario, { describe: true });
  // Killing an idle worker is harmless in a file that someone wrote, and means that a saved case has lost its fault.
  const matters = (index: number) => saved || !Object.hasOwn(Object(schedule[index]) as object, 'crash');
  const unmet = trial.history.unmet.find(matters);

  let conforms = !trial.mismatch;
  let unfollowed: string | undefined;
  if (unmet !== undefined) {
    const [cause, fix] = whyUnmet(schedule[unmet]);
    unfollowed = `step ${unmet + 1}: ${cause}`;
    if (!saved) {
      const onModel = await modelBench(target).attempt(scenario, {});
      const counted = schedule.slice(0, unmet).some(countsCommands);
      if (onModel.history.unmet.includes(unmet) || (conforms && counted) || !target.conformance) {
        throw source.errorAt(['schedule', unmet], cause, fix);
      }
      conforms = false;
    }
  }

  const outcome = outcomeOf(trial.history, trial.facts.catalog);
  const violations = [...new Set(trial.violations.map(({ property }) => property))];
  const differences = unmetExpectations(scenario, target.family, outcome, violations, target.version);
  const stale = saved && unmet !== undefined;
  const passed = conforms && !stale && differences.length === 0;
  return { file, conforms, outcome, violations, differences, unfollowed, stale, passed, trial };
}
