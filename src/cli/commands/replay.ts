import type { Command } from 'commander';
import { addAgainstOption, addReportOptions, addTargetOptions } from '../options.ts';
import type { ReplayFlags } from '../replay.ts';

export default function declare(program: Command): void {
  addAgainstOption(addReportOptions(addTargetOptions(program.command('replay'))))
    .description('run scenario files as written, and compare each with its expect')
    .argument('<file...>', 'scenario files, or ids from `queuecheck reports`')
    .action(async (files: string[], options: ReplayFlags) =>
      options.against === undefined
        ? (await import('../replay.ts')).replayCommand(files, options)
        : (await import('../against.ts')).replayAgainst(files, options),
    );
}
