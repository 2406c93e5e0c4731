import { replayAll } from '../api/replay.ts';
import { nameOf, setUp } from '../api/set-up.ts';
import { Inconclusive } from '../errors.ts';
import { replayReport } from '../report/report.ts';
import { counted, replayLines } from '../report/terminal.ts';
import { escapeControls } from '../scenario/problem.ts';
import { EXIT } from './exit.ts';
import type { CommonOptions } from './options.ts';
import { prepareReports, printJson, type ReportFlags, wantsReport, writeReports } from './output.ts';
import { optionsFor, readSources } from './sources.ts';

export type ReplayFlags = CommonOptions & ReportFlags;

export async function replayCommand(names: string[], flags: ReplayFlags): Promise<void> {
  const sources = await readSources(names);
  const options = await optionsFor(sources, flags);
  await prepareReports(flags, names);
  try {
    const named = await setUp(options);
    const replays = await replayAll(sources, named, options, (replay) => {
      if (!flags.json) console.log(replayLines(replay, names.length === 1).join('\n'));
    });
    const passed = replays.filter((each) => each.passed).length;
    const { description, conformance } = named.target;
    if (flags.json) printJson(replays.map(({ trial: _trial, ...result }) => result));
    else
      console.log(
        `${passed} of ${counted(replays.length, 'file')} passed on ${escapeControls(description)}.`,
      );
    process.exitCode = passed === replays.length ? EXIT.pass : EXIT.fail;
    if (!wantsReport(flags)) return;
    await writeReports(
      replayReport({ target: named.name, description, conformance }, replays, named.replayCommand),
      flags,
    );
  } catch (error) {
    if (error instanceof Inconclusive) {
      const outcome = { verdict: 'inconclusive', reason: error.message } as const;
      await writeReports({ command: 'replay', target: nameOf(options), ...outcome, cases: [] }, flags);
    }
    throw error;
  }
}
