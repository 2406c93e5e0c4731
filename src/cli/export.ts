import { replayAll } from '../api/replay.ts';
import { setUp } from '../api/set-up.ts';
import { bugReport } from '../report/bug-report.ts';
import type { CommonOptions } from './options.ts';
import { printJson } from './output.ts';
import { optionsFor, readSources } from './sources.ts';

export async function exportCommand(name: string, flags: CommonOptions): Promise<void> {
  const sources = await readSources([name]);
  const options = await optionsFor(sources, flags);
  const named = await setUp(options);
  const { description, runtime = [] } = named.target;
  const reports = (await replayAll(sources, named, options)).map((replay) => {
    const scenario = { ...replay.trial.scenario, target: named.name };
    return bugReport({ ...replay, trial: { ...replay.trial, scenario } }, [description, ...runtime]);
  });
  if (flags.json) printJson({ markdown: reports.join('\n\n') });
  else console.log(reports.join('\n\n'));
}
