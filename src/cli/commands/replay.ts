import type { Command } from 'commander';
import { addReportOptions, addTargetOptions } from '../options.ts';
import type { ReplayFlags } from '../replay.ts';

export default function declare(program: Command): void {
  addReportOptions(addTargetOptions(program.command('replay')))
    .description('run scenario files as written, and compare each with its expect')
    .argument('<file...>', 'scenario files, or ids from `queuecheck reports`')
    .action(async (files: string[], options: ReplayFlags) =>
      (await import('../replay.ts')).replayCommand(files, options),
    );
}
