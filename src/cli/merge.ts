import { Inconclusive } from '../errors.ts';
import { counted } from '../report/terminal.ts';
import { escapeControls } from '../scenario/problem.ts';
import { conclude } from './conclude.ts';
import { prepareReports, type ReportFlags } from './output.ts';
import { mergeShards, readShards } from './shards.ts';

export interface MergeFlags extends ReportFlags {
  out: string;
  json?: boolean;
}

export async function mergeCommand(paths: string[], flags: MergeFlags): Promise<void> {
  await prepareReports(flags);
  const [first, ...others] = await readShards(paths);
  if (!first)
    throw new Inconclusive(
      escapeControls(`Every shard is missing: no shard-I-of-N.json is in ${paths.join(' or ')}.`),
    );
  const result = await mergeShards([first, ...others], flags.out);
  const { description = result.target, seed } = result;
  if (!flags.json)
    console.log(
      `Merged ${counted(others.length + 1, 'shard')} of a check of ${escapeControls(description)}, with seed ${seed}.\n`,
    );
  await conclude(result, flags);
}
