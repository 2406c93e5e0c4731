#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { Inconclusive, UsageError } from '../errors.ts';
import type { CheckFlags } from './check.ts';
import { EXIT } from './exit.ts';
import { addTargetOptions, type CommonOptions, collect, duration, integer, wholeNumber } from './options.ts';

// Each command's code is loaded when it runs, so that --help answers at once.
const program = new Command('queuecheck')
  .description("Checks job queues against a model of Laravel's chains, batches, afterCommit and unique jobs.")
  .addHelpText('after', '\nExit codes: 0 passed, 1 a finding, 2 bad usage or a bad file, 3 inconclusive.')
  .exitOverride();

addTargetOptions(program.command('check'))
  .description('generate scenarios, run them on the target, and shrink what is found')
  .option('--seed <n>', 'fixes the scenarios (default: a random one, which is printed)', integer)
  .option('--runs <n>', 'how many scenarios to run (default: depends on the target)', wholeNumber)
  .option('--time <duration>', 'stop after this long, such as 30s or 10m', duration)
  .option('--faults <n>', 'the most faults in one run (default: 2)', wholeNumber)
  .option('--without <names>', 'features and kinds of fault to leave out, with commas between', collect)
  .option('--require <guarantee>', 'fail if this guarantee is broken; may be repeated', collect)
  .option('--out <dir>', 'where findings are saved', 'queuecheck-out')
  .action(async (options: CheckFlags) => (await import('./check.ts')).checkCommand(options));

addTargetOptions(program.command('replay'))
  .description('run scenario files as written, and compare each with its expect')
  .argument('<file...>')
  .action(async (files: string[], options: CommonOptions) =>
    (await import('./replay.ts')).replayCommand(files, options),
  );

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.pass : EXIT.usage;
  else {
    const expected = error instanceof UsageError || error instanceof Inconclusive;
    console.error(expected ? error.message : error);
    process.exitCode = error instanceof UsageError ? EXIT.usage : EXIT.inconclusive;
  }
}
// A user's driver may have left a timer or a socket open.
process.stdout.write('', () => process.exit());
