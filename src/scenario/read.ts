import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { messageOf, UsageError } from '../errors.ts';
import { LIMITS } from './limits.ts';
import { formatPath, formatProblem, type Path } from './problem.ts';
import { parseSource } from './source.ts';
import type { Scenario } from './types.ts';
import { checkScenario, type ReadOptions } from './validate.ts';

export { scenarioJsonSchema } from './schema.ts';
export type { ReadOptions };

export interface ScenarioFile {
  scenario: Scenario;
  file: string;
  /** An error that shows the line of `path`, for what only a run can find wrong with a file. */
  errorAt(path: Path, cause: string, fix?: string): UsageError;
}

const READ_FAILURES: Record<string, [cause: string, fix: string]> = {
  ENOENT: ['there is no such file', 'Check the path.'],
  EISDIR: ['this is a folder', 'Name the scenario files in it.'],
};

/** Reads and checks a YAML or JSON scenario. Throws a UsageError that names the line, cause and fix. */
export async function readScenario(file: string, options?: ReadOptions): Promise<ScenarioFile> {
  // Reading one byte past the limit shows that a file is too large, even one that never ends.
  const bytes = await buffer(createReadStream(file, { end: LIMITS.fileBytes })).catch(
    (error: NodeJS.ErrnoException) => {
      const [cause, fix] = READ_FAILURES[error.code ?? ''] ?? [messageOf(error)];
      throw fileError(file, cause, fix);
    },
  );
  checkSize(bytes.length, file);
  if (!isUtf8(bytes)) throw notUtf8(file);
  return parseScenario(bytes.toString(), file, options);
}

/** As `readScenario`, for text. `file` is only what messages call it. */
export function parseScenario(text: string, file = 'scenario', options?: ReadOptions): ScenarioFile {
  checkSize(Buffer.byteLength(text), file);
  // UTF-16 with no byte order mark passes for UTF-8 in which every other character is NUL.
  if (text.slice(0, 2).includes('\0')) throw notUtf8(file);
  const source = parseSource(text, file);
  if (source.value === null) {
    throw fileError(file, 'the file is empty', 'The smallest scenario is: requests: [[{ dispatch: a }]]');
  }
  const checked = checkScenario(source.value, options);
  if ('problem' in checked) throw source.errorFor(checked.problem);
  return {
    scenario: checked.scenario,
    file,
    errorAt: (path, cause, fix) => source.errorFor({ path, cause, fix }),
  };
}

/** Checks a scenario that was built in code, and returns a copy. Throws a UsageError. */
export function validateScenario(value: unknown, options?: ReadOptions): Scenario {
  const checked = checkScenario(value, options);
  if ('scenario' in checked) return checked.scenario;
  throw new UsageError(formatProblem(formatPath(checked.problem.path), checked.problem));
}

function checkSize(bytes: number, file: string): void {
  if (bytes <= LIMITS.fileBytes) return;
  throw fileError(file, `the file is larger than ${LIMITS.fileBytes / 1024} KiB`, 'Split it up.');
}

function notUtf8(file: string): UsageError {
  return fileError(file, 'the file is not UTF-8 text', 'It may be UTF-16 or Windows-1252: save it as UTF-8.');
}

function fileError(file: string, cause: string, fix?: string): UsageError {
  return new UsageError(formatProblem(file, { path: [], cause, fix }));
}
