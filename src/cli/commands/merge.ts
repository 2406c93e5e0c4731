import type { Command } from 'commander';
import type { MergeFlags } from '../merge.ts';
import { addReportOptions } from '../options.ts';

export default function declare(program: Command): void {
  addReportOptions(program.command('merge'))
    .description('join the results of check --shard, and fail if a shard is missing')
    .argument('<path...>', 'shard-I-of-N.json files, or folders that hold them at any depth')
    .option('--out <dir>', 'where findings are saved', 'queuecheck-out')
    .option('--json', 'print one JSON value and nothing else')
    .action(async (paths: string[], options: MergeFlags) =>
      (await import('../merge.ts')).mergeCommand(paths, options),
    );
}
