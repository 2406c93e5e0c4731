// The findings of earlier checks, which run before any new scenario does.

import { readdir, readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { readScenario, type ScenarioFile } from '../scenario/read.ts';
import type { SavedFinding } from '../report/save.ts';
import { findingOf } from '../search/findings.ts';
import { faultsOf } from '../search/interventions.ts';
import { usedAmong } from '../search/interventions.ts';
import { replay } from '../search/replay.ts';
import { type Bench, CONFORMANCE, problemsOf } from '../search/trial.ts';
import type { CheckSetUp } from './set-up.ts';

export interface SavedCase {
  file: string;
  /** `stale`: a step of its schedule no longer comes up, so it has stopped testing what it was saved for. */
  state: 'passed' | 'failed' | 'stale';
  reason?: string;
}

/** The folder may hold other YAML, but a saved case that cannot be read is an error. */
async function casesIn(folder: string): Promise<ScenarioFile[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const names = entries.flatMap((entry) =>
    !entry.isDirectory() && /\.ya?ml$/.test(entry.name) ? entry.name : [],
  );
  const cases: ScenarioFile[] = [];
  for (const file of names.sort().map((name) => join(folder, name))) {
    if (/^finding:/m.test(await readFile(file, 'utf8'))) cases.push(await readScenario(file));
  }
  return cases;
}

/** Cases of other targets, and those that need what this check leaves out, are only counted. */
export async function savedCasesFor({ name, target, out, options }: CheckSetUp) {
  const { without = [], faults = Infinity } = options;
  const all = await casesIn(out);
  const cases = all.filter(
    ({ scenario }) =>
      resolve(scenario.target ?? name) === resolve(name) &&
      faultsOf(scenario).length <= faults &&
      usedAmong([...without, ...(target.unsupported ?? [])], scenario).length === 0,
  );
  return { cases, leftOut: all.length - cases.length };
}

/** A case fails as a new scenario would: by not conforming, or by breaking a guarantee that is claimed. */
export async function runSavedCase(
  { target, claims }: CheckSetUp,
  bench: Bench,
  source: ScenarioFile,
): Promise<SavedCase & { finding?: SavedFinding }> {
  const { file, scenario } = source;
  const { trial, stale, unfollowed } = await replay(target, bench, {
    ...source,
    scenario: { ...scenario, expect: undefined, require: undefined },
  });
  const problem = problemsOf(trial).find(
    ({ property }) => property === CONFORMANCE || claims.includes(property),
  );
  if (!problem) return stale ? { file, state: 'stale', reason: unfollowed } : { file, state: 'passed' };
  // A stale case can still show a problem, which the report of a finding cannot be made from.
  const finding = (await findingOf(bench, target, trial.scenario, problem, claims)) ?? {
    ...problem,
    known: false,
    cause: [],
    trial,
    switches: [],
  };
  return { file, state: 'failed', reason: problem.message, finding: { ...finding, file } };
}

export function staleNote({ file, reason }: SavedCase): string {
  return `${file} is stale, and no longer tests what it was saved for (${reason}). Mend its schedule, or delete it.`;
}
