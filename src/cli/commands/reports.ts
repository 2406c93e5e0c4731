import type { Command } from 'commander';

export default function declare(program: Command): void {
  program
    .command('reports')
    .description('list the public bug reports that come as scenarios, which replay takes by number')
    .option('--json', 'print one JSON value and nothing else')
    .action(async (options: { json?: boolean }) => (await import('../reports.ts')).reportsCommand(options));
}
