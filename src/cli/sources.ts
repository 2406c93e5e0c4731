// For commands that take scenario files: the files, and the target that they run on.

import { configured } from '../config/config.ts';
import { readScenario, type ScenarioFile } from '../scenario/read.ts';
import { TARGET_NAMES } from '../targets.ts';
import { interruption } from './exit.ts';
import type { CommonOptions } from './options.ts';
import { log } from './output.ts';
import { filesNamed } from './reports.ts';

export async function readSources(names: string[]): Promise<ScenarioFile[]> {
  const sources: ScenarioFile[] = [];
  for (const name of names) for (const file of await filesNamed(name)) sources.push(await readScenario(file));
  return sources;
}

/** A file may name a built-in target. A path is never taken from a file, since loading it runs its code. */
function recordedTarget(sources: ScenarioFile[]): string | undefined {
  const [name, ...others] = new Set(sources.map(({ scenario }) => scenario.target));
  return name !== undefined && others.length === 0 && TARGET_NAMES.includes(name) ? name : undefined;
}

/** The target is that of `--target`, else that of the files, else that of the settings. */
export async function optionsFor<Flags extends CommonOptions>(sources: ScenarioFile[], flags: Flags) {
  const options = await configured({ ...flags, target: flags.target ?? recordedTarget(sources) });
  return { ...options, log, signal: interruption() };
}
