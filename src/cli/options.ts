// The options that several commands share, and the reading of their values.

import { type Command, InvalidArgumentError, Option } from 'commander';
import type { TargetOptions } from '../targets.ts';

export interface CommonOptions extends TargetOptions {
  json?: boolean;
}

export function addTargetOptions(command: Command): Command {
  return command
    .option(
      '--target <name>',
      'memory (default), redis, postgres, laravel-redis, laravel-database, or the path of a driver',
    )
    .option('--json', 'print one JSON value and nothing else')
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

/** The flags that name the same target again. Server URLs are left out, as they may hold passwords. */
export function targetFlags(options: TargetOptions): string[] {
  const { target, laravel, app, php, redisClient, connector, setup, targetCommand } = options;
  const flags = {
    target,
    laravel,
    app,
    php,
    'redis-client': redisClient,
    connector,
    setup,
    'target-command': targetCommand,
  };
  return [
    ...Object.entries(flags).flatMap(([flag, value]) => (value === undefined ? [] : [`--${flag}`, value])),
    ...(options.switch ?? []).flatMap((setting) => ['--switch', setting]),
  ];
}

export function shellCommand(words: string[]): string {
  return words
    .map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`))
    .join(' ');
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

/** In seconds. */
export function duration(value: string): number {
  const [, amount, unit = 's'] = /^(\d+(?:\.\d+)?)(ms|s|m|h)?$/.exec(value) ?? [];
  if (amount === undefined)
    throw new InvalidArgumentError('Give a number and a unit, such as 30s, 10m or 1h.');
  return Number(amount) * { ms: 0.001, s: 1, m: 60, h: 3600 }[unit as 'ms' | 's' | 'm' | 'h'];
}
