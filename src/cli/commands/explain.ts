import type { Command } from 'commander';

export default function declare(program: Command): void {
  program
    .command('explain')
    .description('say what a guarantee means, run its smallest counterexample, and give the remedy')
    .argument('[guarantee]', 'without it, all are listed')
    .option('--json', 'print one JSON value and nothing else')
    .action(async (name: string | undefined, options: { json?: boolean }) =>
      (await import('../explain.ts')).explainCommand(name, options),
    );
}
