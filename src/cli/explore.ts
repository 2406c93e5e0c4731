import colors from 'picocolors';
import { Inconclusive } from '../errors.ts';
import { type ExploreOptions, type ExploreResult, explore } from '../explore/explore.ts';
import { boundsLines } from '../explore/summary.ts';
import { progressOn } from '../report/progress.ts';
import { prepareFolder, type SavedFinding, saveFindings } from '../report/save.ts';
import { columns, counted, findingLines } from '../report/terminal.ts';
import { escapeControls } from '../scenario/problem.ts';
import { readScenario } from '../scenario/read.ts';
import { EXIT, interruption } from './exit.ts';
import { type CommonOptions, shellCommand, targetFlags } from './options.ts';

export interface ExploreFlags
  extends CommonOptions,
    Pick<ExploreOptions, 'family' | 'workers' | 'faults' | 'without' | 'require' | 'states'> {
  time?: number;
  out: string;
}

/** Nothing here is left to chance. The key is there so that the JSON has the shape of `check`'s. */
const seed = 0;

export async function exploreCommand(file: string, options: ExploreFlags): Promise<void> {
  const { scenario } = await readScenario(file);
  await prepareFolder(options.out);
  const progress = progressOn(process.stderr);
  const printJson = (value: object) => console.log(JSON.stringify(value, null, 2));

  let result: ExploreResult;
  try {
    result = await explore(scenario, {
      ...options,
      seconds: options.time,
      signal: interruption(),
      log: (line) => console.error(line),
      onProgress: (states) => progress.show(() => counted(states, 'state')),
    });
  } catch (error) {
    if (error instanceof Inconclusive && options.json) {
      const target = options.target ?? options.targetCommand;
      const reason = error.message;
      printJson({ target, seed, runs: 0, verdict: 'inconclusive', reason, findings: [], complete: false });
    }
    throw error;
  } finally {
    progress.clear();
  }

  const target = options.target ?? options.targetCommand ?? result.target;
  const saved = await saveFindings(result.findings, options.out, target);
  if (options.json) {
    const findings = saved.map(({ property, known, file, message, cause }) => ({
      property,
      known,
      file,
      message,
      cause,
    }));
    printJson({ ...result, target, seed, runs: result.onTarget?.runs ?? result.executions, findings });
  } else {
    const flags = targetFlags(result.onTarget ? options : { ...options, target });
    const replayCommand = (path: string) => shellCommand(['queuecheck', 'replay', path, ...flags]);
    console.log(`Explored ${escapeControls(file)} on ${escapeControls(result.description)}.\n`);
    console.log(summaryLines(result, saved, replayCommand).join('\n'));
  }
  if (result.reason) console.error(result.reason);
  process.exitCode = EXIT[result.verdict];
}

function summaryLines(
  result: ExploreResult,
  saved: SavedFinding[],
  replayCommand: (file: string) => string,
): string[] {
  const { verdict, complete, held, untested } = result;
  const broken = saved.filter(({ known }) => !known);
  const others = saved
    .filter(({ known }) => known)
    .map(({ file, message }) => [`  ${escapeControls(file)}`, escapeControls(message)]);
  const list = (names: string[]) => escapeControls(names.join(', '));
  const closing = {
    pass: colors.green('Passed: no counterexample exists within these bounds.'),
    fail: colors.red(`Failed: ${list(broken.map(({ property }) => property))}.`),
    inconclusive: colors.yellow('Inconclusive: this proves nothing.'),
  };
  return [
    ...broken.flatMap((finding) => findingLines(finding, replayCommand(finding.file))),
    ...(others.length > 0 ? ['Also broken, but not required:', ...columns(others), ''] : []),
    ...boundsLines(result),
    '',
    ...(held.length > 0
      ? [`${complete ? 'Holds within these bounds' : 'Not broken so far'}: ${list(held)}.`]
      : []),
    ...(untested.length > 0 ? [`Never put to the test: ${list(untested)}.`] : []),
    closing[verdict],
  ];
}
