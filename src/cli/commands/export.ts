import type { Command } from 'commander';
import { addTargetOptions, type CommonOptions } from '../options.ts';

export default function declare(program: Command): void {
  addTargetOptions(program.command('export'))
    .description('run a scenario, and print it as Laravel code with its steps and versions, in Markdown')
    .argument('<file>')
    .action(async (file: string, options: CommonOptions) =>
      (await import('../export.ts')).exportCommand(file, options),
    );
}
