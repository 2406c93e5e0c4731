import { type Command, Option } from 'commander';
import type { InitFlags } from '../init.ts';

export default function declare(program: Command): void {
  program
    .command('init')
    .description('write a working driver, its test and a settings file, to edit from there')
    .argument('[folder]', 'where the driver goes', 'queue-driver')
    .addOption(
      new Option('--store <name>', 'where it keeps its data')
        .choices(['redis', 'postgres', 'memory'])
        .default('redis'),
    )
    .action(async (folder: string, options: InitFlags) =>
      (await import('../init.ts')).initCommand(folder, options),
    );
}
