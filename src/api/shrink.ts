// Makes a reproduction that someone wrote as small as it can be.

import { Inconclusive, UsageError } from '../errors.ts';
import { DEFAULT_FOLDER, prepareFolder, saveCase, savedCase } from '../report/save.ts';
import type { Target } from '../run/target.ts';
import { escapeControls, show } from '../scenario/problem.ts';
import type { ScenarioFile } from '../scenario/read.ts';
import type { Scenario } from '../scenario/types.ts';
import { type Finding, findingOf } from '../search/findings.ts';
import { replay, requireSuited } from '../search/replay.ts';
import { shrink as reduce } from '../search/shrink.ts';
import { type Bench, problemsOf } from '../search/trial.ts';
import { withBench } from '../targets.ts';
import { type Found, foundOf } from './found.ts';
import type { ShrinkOptions } from './options.ts';
import { sourceOf } from './replay.ts';
import { setUp } from './set-up.ts';

/** The properties that a file says it is about. */
function subjectsOf({ expect, finding, require = [] }: Scenario, { family }: Target): string[] {
  const violates = (family === 'database' ? expect?.onDatabase?.violates : undefined) ?? expect?.violates;
  return [violates ?? [], finding ?? [], require].flat();
}

async function shrinkOn(
  target: Target,
  bench: Bench,
  source: ScenarioFile,
  { property, signal }: ShrinkOptions,
): Promise<Finding> {
  await replay(target, bench, source);
  const { settings, jobs, requests, schedule } = source.scenario;
  const trial = await bench.attempt({ settings, jobs, requests, schedule });
  const problems = problemsOf(trial);
  const wanted =
    property === undefined ? [...subjectsOf(source.scenario, target), ...target.claims] : [property];
  const [problem = property === undefined ? problems[0] : undefined] = wanted.flatMap((name) =>
    problems.filter((each) => each.property === name),
  );
  if (!problem) {
    const broken = [...new Set(problems.map((each) => each.property))].join(', ');
    const what = broken
      ? `It breaks ${broken}, and not ${show(property)}.`
      : 'It conforms, and breaks no guarantee.';
    throw new UsageError(escapeControls(`${source.file} shows nothing to shrink on ${target.name}. ${what}`));
  }
  const smallest = await reduce(bench, trial, problem, { signal });
  const finding = await findingOf(bench, target, smallest.scenario, problem, target.claims);
  if (!finding) throw new Inconclusive(`The scenario broke ${problem.property} once, and then did not.`);
  return finding;
}

/** Reduces a scenario that shows a problem, and saves the result as a new file. */
export async function shrink(scenario: string | Scenario, options: ShrinkOptions = {}): Promise<Found> {
  const { out = DEFAULT_FOLDER } = options;
  const source = await sourceOf(scenario);
  const named = await setUp(options);
  const { target } = named;
  requireSuited(target, source);
  await prepareFolder(out);
  const finding = await withBench(target, options, (bench) => shrinkOn(target, bench, source, options));
  return foundOf({ ...finding, file: await saveCase(savedCase(finding, named.name), out) }, named).found;
}
