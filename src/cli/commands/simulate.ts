import type { Command } from 'commander';
import { addTargetOptions, positive } from '../options.ts';
import type { SimulateFlags } from '../simulate.ts';

export default function declare(program: Command): void {
  addTargetOptions(program.command('simulate'))
    .description('report when the chains of a large workload finish')
    .argument('<file>')
    .option('--compare', 'set the ways to lay the chains out over queues side by side')
    .option(
      '--cap <k>',
      "the cap to compare (default: the file's atOnce, or the number of workers)",
      positive,
    )
    .option('--html <file>', 'write the charts to one offline page')
    .action(async (file: string, options: SimulateFlags) =>
      (await import('../simulate.ts')).simulateCommand(file, options),
    );
}
