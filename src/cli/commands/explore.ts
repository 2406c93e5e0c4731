import { type Command, Option } from 'commander';
import type { ExploreFlags } from '../explore.ts';
import {
  addAgainstOption,
  addReportOptions,
  addTargetOptions,
  collect,
  duration,
  wholeNumber,
} from '../options.ts';

export default function declare(program: Command): void {
  const command = addTargetOptions(program.command('explore'))
    .description('try every schedule of one program, within stated bounds')
    .argument('<file>')
    .addOption(
      new Option('--family <name>', "the model's queue (default: redis)").choices(['redis', 'database']),
    )
    .option('--workers <n>', "(default: the file's setting, or else 2)", wholeNumber)
    .option('--faults <n>', 'the most faults in one run (default: 1)', wholeNumber)
    .option('--without <kinds>', 'leave out crash, drop, refuse, expire, throw or retry', collect)
    .option('--require <guarantee>', 'besides those that the file lists; may be repeated', collect)
    .option('--states <n>', 'give up after this many states (default: 1000000)', wholeNumber)
    .option('--time <duration>', 'give up after this long, such as 30s or 10m', duration)
    .option('--out <dir>', 'where counterexamples are saved (default: queuecheck-out)')
    .addHelpText(
      'after',
      '\nWithout --target it runs on the model, whose version --laravel sets. Nothing is installed or started.',
    );
  addAgainstOption(addReportOptions(command)).action(async (file: string, options: ExploreFlags) =>
    options.against === undefined
      ? (await import('../explore.ts')).exploreCommand(file, options)
      : (await import('../against.ts')).exploreAgainst(file, options),
  );
}
