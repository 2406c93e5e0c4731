import { checkAndTell } from '../api/check.ts';
import type { CheckOptions } from '../api/options.ts';
import { configured } from '../config/config.ts';
import { targetFlags } from '../report/command.ts';
import { progressOn } from '../report/progress.ts';
import { counted } from '../report/terminal.ts';
import { escapeControls } from '../scenario/problem.ts';
import { conclude } from './conclude.ts';
import { interruption } from './exit.ts';
import type { CommonOptions } from './options.ts';
import { log, prepareReports, type ReportFlags } from './output.ts';
import { saveShard } from './shards.ts';

export type CheckFlags = CommonOptions & ReportFlags & Omit<CheckOptions, 'target'>;

export async function checkCommand(flags: CheckFlags): Promise<void> {
  const options = await configured(flags);
  const { shard, json } = options;
  await prepareReports(options);
  const progress = progressOn(process.stderr);
  const result = await checkAndTell(
    {
      ...options,
      log,
      signal: interruption(),
      onProgress: (coverage) => progress.show(() => counted(coverage.runs, 'run')),
    },
    ({ target, options: { seed } }) => {
      if ((flags.redisUrl ?? flags.postgresUrl) && target.needs.length === 0)
        log('This target uses no server, so the URL has no effect. Choose another with --target.');
      const part = shard ? `, shard ${shard.index} of ${shard.count}` : '';
      if (!json) console.log(`Checking ${escapeControls(target.description)}, with seed ${seed}${part}.\n`);
    },
  );
  progress.clear();
  await conclude(result, options, shard && (await saveShard(result, shard, options, targetFlags(options))));
}
