import colors from 'picocolors';
import { type Found, foundOf } from '../api/found.ts';
import { overriding, readConfig } from '../config/config.ts';
import { Inconclusive } from '../errors.ts';
import { type ExploreOptions, type ExploreResult, exploreWith } from '../explore/explore.ts';
import { setUpExplore } from '../explore/set-up.ts';
import { boundsLines } from '../explore/summary.ts';
import { progressOn } from '../report/progress.ts';
import { DEFAULT_FOLDER, prepareFolder, saveFindings } from '../report/save.ts';
import { columns, counted } from '../report/terminal.ts';
import { escapeControls } from '../scenario/problem.ts';
import { readScenario } from '../scenario/read.ts';
import { storyLines } from './conclude.ts';
import { EXIT, interruption } from './exit.ts';
import type { CommonOptions } from './options.ts';
import { log, prepareReports, printJson, type ReportFlags, writeReports } from './output.ts';

export type ExploreFlags = CommonOptions & ReportFlags & Omit<ExploreOptions, 'target'> & { out?: string };

/** Nothing here is left to chance. The key is there so that the JSON has the shape of `check`'s. */
const seed = 0;

/** The settings say where findings go and how a named target is reached. Their bounds are `check`'s. */
async function withSettings(flags: ExploreFlags): Promise<ExploreFlags> {
  const settings = (await readConfig(flags.config)).settingsFor(flags.target);
  const { out, laravel, app, php, redisClient, connector, setup, targetCommand } = settings;
  const reach = { laravel, app, php, redisClient, connector, setup, targetCommand, switch: settings.switch };
  return overriding(
    flags.target === undefined ? { out } : { ...reach, out, target: settings.target },
    flags,
  ) as ExploreFlags;
}

export async function exploreCommand(file: string, given: ExploreFlags): Promise<void> {
  const { scenario } = await readScenario(file);
  const flags = await withSettings(given);
  const { out = DEFAULT_FOLDER } = flags;
  const progress = progressOn(process.stderr);
  const options: ExploreOptions = {
    ...flags,
    log,
    signal: interruption(),
    onProgress: (states) => progress.show(() => counted(states, 'state')),
  };
  await prepareReports(flags, [file]);

  try {
    const setUp = await setUpExplore(scenario, options);
    await prepareFolder(out);
    if (!flags.json) console.log(`Exploring ${escapeControls(`${file} on ${setUp.target.description}`)}.\n`);
    const result = await exploreWith(setUp, options);
    progress.clear();

    const { target, description, verdict, reason, complete } = result;
    // The scenario's own guarantees have remedies too.
    const guarantees = [...setUp.space.guarantees, ...(setUp.target.guarantees ?? [])];
    const named = { ...setUp, target: { ...setUp.target, guarantees } };
    const told = (await saveFindings(result.findings, out, target)).map((each) => foundOf(each, named));
    const findings = told.map(({ found }) => found);
    if (flags.json)
      printJson({ ...result, seed, runs: result.onTarget?.runs ?? result.executions, findings });
    else console.log(summaryLines(result, findings).join('\n'));
    if (reason) log(reason);
    process.exitCode = EXIT[verdict];
    const cases = told.map(({ shown }) => shown);
    await writeReports({ command: 'explore', target, description, verdict, reason, complete, cases }, flags);
  } catch (error) {
    if (!(error instanceof Inconclusive)) throw error;
    const target = flags.target ?? flags.targetCommand ?? 'model';
    const outcome = { target, verdict: 'inconclusive', reason: error.message, complete: false } as const;
    if (flags.json) printJson({ ...outcome, seed, runs: 0, findings: [] });
    await writeReports({ command: 'explore', ...outcome, cases: [] }, flags);
    throw error;
  }
}

function summaryLines(result: ExploreResult, saved: Found[]): string[] {
  const { verdict, complete, held, untested } = result;
  const broken = saved.filter(({ known }) => !known);
  const others = saved
    .filter(({ known }) => known)
    .map(({ file, message }) => [`  ${escapeControls(file)}`, escapeControls(message)]);
  const list = (names: string[]) => escapeControls(names.join(', '));
  const closing = {
    pass: colors.green('Passed: no counterexample exists within these bounds.'),
    fail: colors.red(`Failed: ${list([...new Set(broken.map(({ property }) => property))])}.`),
    inconclusive: colors.yellow('Inconclusive: this proves nothing.'),
  };
  return [
    ...broken.flatMap(storyLines),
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
