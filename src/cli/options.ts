// The options that several commands share, and the reading of their values.

import { type Command, InvalidArgumentError, Option } from 'commander';
import { DURATION_ADVICE, secondsIn } from '../config/duration.ts';
import type { TargetOptions } from '../targets.ts';

export { targetFlags } from '../report/command.ts';

export interface CommonOptions extends TargetOptions {
  target?: string;
  json?: boolean;
  against?: string;
  config?: string | false;
}

export function addTargetOptions(command: Command): Command {
  return command
    .option(
      '--target <name>',
      'memory (default), redis, postgres, laravel-redis, laravel-database, or the path of a driver',
    )
    .option('--json', 'print one JSON value and nothing else')
    .option('--config <file>', 'the settings file (default: queuecheck.config.yaml, if there is one)')
    .option('--no-config', 'read no settings file')
    .optionsGroup('Servers (default: throwaway ones):')
    .option('--redis-url <url>', 'or QUEUECHECK_REDIS_URL')
    .option('--postgres-url <url>', 'or QUEUECHECK_POSTGRES_URL')
    .optionsGroup('Laravel targets:')
    .option('--laravel <version>', '12, 13 or an exact version, installed on first use')
    .option('--app <dir>', 'use the Laravel in this project, a folder with vendor/autoload.php')
    .option('--php <binary>', 'or QUEUECHECK_PHP')
    .addOption(
      new Option('--redis-client <name>', '(default: phpredis where PHP has it)').choices([
        'phpredis',
        'predis',
      ]),
    )
    .option('--connector <class>', "test this queue connector in place of Laravel's own")
    .option('--setup <file>', 'a PHP file to load first, which may return a connector')
    .option(
      '--switch <name=value>',
      'declare how the target differs from the model; may be repeated',
      collect,
    )
    .option('--target-command <command>', 'run this program in place of Laravel')
    .optionsGroup('Options:');
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(',').map((name) => name.trim())];
}

export function integer(value: string): number {
  if (!/^-?\d{1,15}$/.test(value)) throw new InvalidArgumentError('Give a whole number.');
  return Number(value);
}

export function wholeNumber(value: string): number {
  if (integer(value) < 0) throw new InvalidArgumentError('It cannot be negative.');
  return Number(value);
}

export function positive(value: string): number {
  if (integer(value) < 1) throw new InvalidArgumentError('It must be 1 or more.');
  return Number(value);
}

export function shard(value: string): { index: number; count: number } {
  const [, index = 0, count = 0] = /^(\d{1,6})\/(\d{1,6})$/.exec(value)?.map(Number) ?? [];
  if (index < 1 || index > count) throw new InvalidArgumentError('Shards count from 1, as in 1/4 to 4/4.');
  return { index, count };
}

/** In seconds. */
export function duration(value: string): number {
  const seconds = secondsIn(value);
  if (seconds === undefined) throw new InvalidArgumentError(DURATION_ADVICE);
  return seconds;
}

export function addReportOptions(command: Command): Command {
  return command
    .option('--html <file>', 'write a report that opens offline')
    .option('--junit <file>', 'write JUnit XML');
}

export function addAgainstOption(command: Command): Command {
  return command.option(
    '--against <base>',
    'say what this Laravel fixes and breaks, compared with a version or another --app folder',
  );
}
