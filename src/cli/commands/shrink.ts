import type { Command } from 'commander';
import { addTargetOptions } from '../options.ts';
import type { ShrinkFlags } from '../shrink.ts';

export default function declare(program: Command): void {
  addTargetOptions(program.command('shrink'))
    .description('make a scenario that shows a problem as small as it can be; the file itself is not changed')
    .argument('<file>')
    .option(
      '--property <name>',
      'the guarantee, or conformance, that must stay broken (default: from the file)',
    )
    .option('--out <dir>', 'where the result is saved (default: queuecheck-out)')
    .action(async (file: string, options: ShrinkFlags) =>
      (await import('../shrink.ts')).shrinkCommand(file, options),
    );
}
