// The project's settings file. It is data, so reading it runs no code.

import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, isAbsolute, join } from 'node:path';
import { z } from 'zod';
import { messageOf, UsageError } from '../errors.ts';
import { choice, list, mapping, name, problemIn, table, text, whole } from '../scenario/shapes.ts';
import { parseSource } from '../scenario/source.ts';
import { DURATION_ADVICE, secondsIn } from './duration.ts';

export const CONFIG_FILES = ['queuecheck.config.yaml', 'queuecheck.config.yml', 'queuecheck.config.json'];

const laravelKeys = {
  laravel: text('a Laravel version'),
  app: name('a folder'),
  php: name('a PHP binary'),
  redisClient: choice('a Redis client', ['phpredis', 'predis']),
  connector: name('a class name'),
  setup: name('a PHP file'),
  switch: list('switches', text('a switch such as name=true')),
  targetCommand: text('a command'),
};

const keys = {
  target: name('a target'),
  seed: z.int('expected a whole number'),
  runs: whole('runs', 1, 1e12),
  time: text('a duration')
    .refine((value) => secondsIn(value) !== undefined, `this is not a duration\n${DURATION_ADVICE}`)
    .transform(secondsIn),
  faults: whole('faults', 0, 100),
  jobs: whole('threads', 1, 1024),
  without: list('features and kinds of fault', name('a feature or a kind of fault')),
  require: list('guarantees', name('a guarantee')),
  failOnStale: choice('true or false', [true, false]),
  out: name('a folder'),
  ...laravelKeys,
};

const entry = mapping('a target', keys).partial();
const config = mapping('the settings', { ...keys, targets: table('names to targets', entry) }).partial();

export type Settings = z.output<typeof entry>;

export interface Config {
  /** The settings for a target, or for the file's own if none is named. Paths are ready to use. */
  settingsFor(target?: string): Settings;
}

/** A path in the file starts from the file's folder. A bare word, such as `php` or `redis`, is no path. */
function located(settings: Settings, folder: string): Settings {
  const moved = { ...settings };
  for (const key of ['target', 'php', 'app', 'setup', 'out'] as const) {
    const value = settings[key];
    if (value === undefined || folder === '.' || isAbsolute(value)) continue;
    if ((key === 'php' && !value.includes('/')) || (key === 'target' && !/[./]/.test(value))) continue;
    moved[key] = join(folder, value);
  }
  return moved;
}

/** `file` is false for no settings at all. Without it, they are looked for in the working folder. */
export async function readConfig(
  file: string | false = CONFIG_FILES.find(existsSync) ?? false,
): Promise<Config> {
  if (file === false) return { settingsFor: (target) => ({ target }) };
  const source = parseSource(
    await readFile(file, 'utf8').catch((error: unknown) => {
      throw new UsageError(`The settings cannot be read: ${messageOf(error)}`);
    }),
    file,
  );
  const parsed = config.safeParse(source.value ?? {}, { reportInput: true });
  if (!parsed.success) throw source.errorFor(problemIn(parsed.error.issues));
  const { targets = {}, ...written } = parsed.data;
  const general = located(written, dirname(file));
  return {
    settingsFor(target = general.target) {
      const own = target !== undefined && Object.hasOwn(targets, target) ? targets[target] : undefined;
      const settings = { ...general, target, ...(own && located(own, dirname(file))) };
      if (own?.runs ?? own?.time) Object.assign(settings, { runs: own?.runs, time: own?.time });
      // `app` at the top is meant for the Laravel targets, and must not spoil `--target memory`.
      if (settings.target?.startsWith('laravel-') ?? settings.targetCommand) return settings;
      return Object.fromEntries(Object.entries(settings).filter(([key]) => !(key in laravelKeys)));
    },
  };
}

/** What is given wins over the file. A budget is replaced whole, so `--time 1h` is not cut short by `runs`. */
export function overriding<Given extends object>(
  settings: Settings,
  given: Given,
): Omit<Settings, keyof Given> & Given {
  const stated = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  const budget = ['runs', 'time'].some((key) => key in stated) ? { runs: undefined, time: undefined } : {};
  const target = typeof stated.target === 'string' ? { target: settings.target } : {};
  return { ...settings, ...budget, ...stated, ...target } as Omit<Settings, keyof Given> & Given;
}

/** A command's flags, with the project's settings under them. */
export async function configured<Flags extends { target?: string; config?: string | false }>(flags: Flags) {
  return overriding((await readConfig(flags.config)).settingsFor(flags.target), flags);
}
