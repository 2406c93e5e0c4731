// Findings as scenario files that replay them.

import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, UsageError } from '../errors.ts';
import type { Scenario } from '../scenario/types.ts';
import { formatScenario } from '../scenario/write.ts';
import type { Finding } from '../search/findings.ts';
import { CONFORMANCE } from '../search/trial.ts';

export const DEFAULT_FOLDER = 'queuecheck-out';

export function savedCase({ property, message, trial }: Finding, target: string): Scenario {
  const expect = property === CONFORMANCE ? undefined : { violates: property };
  return { ...trial.scenario, name: message, target, finding: property, expect };
}

/** Never overwrites: a file that holds something else may be a case that someone is still working on. */
async function saveUnderFreeName(folder: string, stem: string, text: string): Promise<string> {
  for (let number = 1; ; number++) {
    const file = join(folder, `${stem}${number === 1 ? '' : `-${number}`}.yaml`);
    try {
      await writeFile(file, text, { flag: 'wx' });
      return file;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
      if ((await readFile(file, 'utf8')) === text) return file;
    }
  }
}

/** Call it before the work, so that a long check does not end with nowhere to put its findings. */
export async function prepareFolder(folder: string): Promise<void> {
  try {
    await mkdir(folder, { recursive: true });
  } catch (error) {
    throw new UsageError(`Findings cannot be saved in ${folder}: ${messageOf(error)}. Choose another --out.`);
  }
}

/** Saves a case under the name of its property, and returns the file. */
export async function saveCase(scenario: Scenario, folder: string): Promise<string> {
  // A user's own guarantee may be called anything.
  const stem = (scenario.finding ?? 'case').replace(/[^\p{L}\p{N}_-]+/gu, '-').slice(0, 100);
  return saveUnderFreeName(folder, stem, formatScenario(scenario));
}

export type SavedFinding = Finding & { file: string };

export async function saveFindings(
  findings: Finding[],
  folder: string,
  target: string,
): Promise<SavedFinding[]> {
  const saved: SavedFinding[] = [];
  for (const finding of findings) {
    saved.push({ ...finding, file: await saveCase(savedCase(finding, target), folder) });
  }
  return saved;
}
