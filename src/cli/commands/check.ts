import type { Command } from 'commander';
import type { CheckFlags } from '../check.ts';
import {
  addAgainstOption,
  addReportOptions,
  addTargetOptions,
  collect,
  duration,
  integer,
  positive,
  shard,
  wholeNumber,
} from '../options.ts';

export default function declare(program: Command): void {
  const command = addTargetOptions(program.command('check'))
    .description('generate scenarios, run them on the target, and shrink what is found')
    .option('--seed <n>', 'fixes the scenarios (default: a random one, which is printed)', integer)
    .option('--runs <n>', 'how many scenarios to run (default: depends on the target)', wholeNumber)
    .option('--time <duration>', 'stop after this long, such as 30s or 10m', duration)
    .option('--faults <n>', 'the most faults in one run (default: 2)', wholeNumber)
    .option('--without <names>', 'features and kinds of fault to leave out, with commas between', collect)
    .option('--require <guarantee>', 'fail if this guarantee is broken; may be repeated', collect)
    .option('--out <dir>', 'where findings are saved, to run first next time (default: queuecheck-out)')
    .option('--fail-on-stale', 'fail if a saved case no longer meets its fault')
    .option(
      '--jobs <n>',
      'how many cores to use; the result is the same (default: as many as help)',
      positive,
    )
    .option('--shard <i/n>', 'run one part of the campaign, from 1/n to n/n, for merge to join', shard);
  addAgainstOption(addReportOptions(command)).action(async (options: CheckFlags) =>
    options.against === undefined
      ? (await import('../check.ts')).checkCommand(options)
      : (await import('../against.ts')).checkAgainst(options),
  );
}
