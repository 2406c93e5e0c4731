// Commands that a reader can paste into a shell.

import type { LaravelTargetOptions } from '../../drivers/laravel/target.ts';

/** The flags that name the same target again. Server URLs are left out, as they may hold passwords. */
export function targetFlags(options: LaravelTargetOptions & { target?: string }): string[] {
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

export function replayCommandFor(file: string, flags: string[]): string {
  return shellCommand(['queuecheck', 'replay', file, ...flags]);
}
