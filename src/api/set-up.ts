// From options to a loaded target, with all that can be found wrong before a server starts.

import { randomInt } from 'node:crypto';
import { UsageError } from '../errors.ts';
import { replayCommandFor, targetFlags } from '../report/command.ts';
import { DEFAULT_FOLDER } from '../report/save.ts';
import type { Target } from '../run/target.ts';
import { FEATURES } from '../scenario/features.ts';
import { show } from '../scenario/problem.ts';
import { FAULTS } from '../search/interventions.ts';
import { CONFORMANCE, guaranteesOf } from '../search/trial.ts';
import { loadTarget } from '../targets.ts';
import { checkDefinition, requireAmong } from './definition.ts';
import type { CheckOptions, TargetOptions } from './options.ts';

export interface SetUp {
  target: Target;
  /** What the user calls it: a built-in name, or a path. */
  name: string;
  /** Whether `loadTarget` makes the same of its name, which other cores must do. */
  byName: boolean;
  replayCommand(this: void, file: string): string;
}

export interface CheckSetUp extends SetUp {
  options: CheckOptions & { seed: number };
  out: string;
  claims: string[];
}

export function nameOf({ target, file, targetCommand }: TargetOptions): string {
  return typeof target === 'object' ? (file ?? target.name) : (target ?? targetCommand ?? 'memory');
}

export async function setUp(options: TargetOptions): Promise<SetUp> {
  const { target: given, file = 'YOUR_DRIVER_FILE', guarantees = [] } = options;
  if (typeof given === 'object') checkDefinition(given, 'The target');
  const loaded = await loadTarget(options);
  const target = {
    ...loaded,
    guarantees: [...(loaded.guarantees ?? []), ...guarantees],
    claims: [...loaded.claims, ...guarantees.map(({ name }) => name)],
  };
  const names = [CONFORMANCE, ...guaranteesOf(target).map(({ name }) => name)];
  const twice = names.find((name, index) => names.indexOf(name) < index);
  if (twice) throw new UsageError(`Two guarantees are called ${show(twice)}. Rename one.`);
  const flags = targetFlags({ ...options, target: typeof given === 'object' ? file : given });
  const byName = typeof given !== 'object' && guarantees.length === 0;
  return { target, name: nameOf(options), byName, replayCommand: (each) => replayCommandFor(each, flags) };
}

export function withSeed(options: CheckOptions): CheckSetUp['options'] {
  if (options.shard && options.seed === undefined)
    throw new UsageError(
      'Shards are parts of one campaign only if they share a seed. Give each the same --seed.',
    );
  return { ...options, seed: options.seed ?? randomInt(2 ** 31) };
}

/** Each is a count, but for `time`. */
export function requireNumbers<Key extends string>(
  options: Partial<Record<NoInfer<Key>, number>>,
  keys: Key[],
): void {
  for (const key of keys) {
    const value = options[key] ?? 0;
    if (!(value >= 0) || (key !== 'time' && !Number.isInteger(value)))
      throw new UsageError(
        `${key} cannot be ${show(value)}. Give a number${key === 'time' ? ' of seconds' : ''}.`,
      );
  }
}

export async function setUpCheck(options: CheckSetUp['options']): Promise<CheckSetUp> {
  requireNumbers(options, ['runs', 'faults', 'jobs', 'time']);
  requireAmong('--without', options.without, [...FEATURES, ...FAULTS]);
  const named = await setUp(options);
  const { require = [], out = DEFAULT_FOLDER } = options;
  requireAmong(
    '--require',
    require,
    guaranteesOf(named.target).map(({ name }) => name),
  );
  return { ...named, options, out, claims: [...new Set([...named.target.claims, ...require])] };
}
