import type { Command } from 'commander';
import { addTargetOptions, type CommonOptions } from '../options.ts';

export default function declare(program: Command): void {
  addTargetOptions(program.command('replay'))
    .description('run scenario files as written, and compare each with its expect')
    .argument('<file...>')
    .action(async (files: string[], options: CommonOptions) =>
      (await import('../replay.ts')).replayCommand(files, options),
    );
}
