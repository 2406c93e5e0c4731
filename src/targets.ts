// From what a user names to a target, and from a target to a bench on running servers.

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { BullmqTargetOptions } from '../drivers/bullmq/target.ts';
import type { LaravelTargetOptions } from '../drivers/laravel/target.ts';
import type { Driver } from './driver/api.ts';
import { UsageError } from './errors.ts';
import type { Session, Target } from './run/target.ts';
import { suggest } from './scenario/problem.ts';
import { type Bench, targetBench } from './search/trial.ts';
import type { ServiceOptions } from './services/services.ts';

export interface TargetOptions<Named = string>
  extends LaravelTargetOptions,
    BullmqTargetOptions,
    ServiceOptions {
  /** A built-in name, or the path of a driver, or the driver or target itself. */
  target?: Named;
}

/** From code, as opposed to a command line, a target need not have a name. */
export type AnyTargetOptions = TargetOptions<string | Driver | Target>;

// Each is loaded only when it is asked for, to keep the command quick to start.
const driverTarget = async (driver: Promise<{ default: Driver }>) =>
  (await import('./driver/target.ts')).driverTarget((await driver).default);
const laravel = () => import('../drivers/laravel/target.ts');
const model = () => import('./explore/model.ts');

const BUILT_IN = new Map<string, (options: AnyTargetOptions) => Promise<Target>>([
  ['memory', () => driverTarget(import('../drivers/memory/index.ts'))],
  ['redis', () => driverTarget(import('../drivers/redis/index.ts'))],
  ['postgres', () => driverTarget(import('../drivers/postgres/index.ts'))],
  ['laravel-redis', async (options) => (await laravel()).laravelTarget('redis', options)],
  ['laravel-database', async (options) => (await laravel()).laravelTarget('database', options)],
  ['bullmq', async (options) => (await import('../drivers/bullmq/target.ts')).bullmqTarget(options)],
  ['model-redis', async (options) => (await model()).modelTarget('redis', options)],
  ['model-database', async (options) => (await model()).modelTarget('database', options)],
]);

export const TARGET_NAMES = [...BUILT_IN.keys()];

const LARAVEL_ONLY = [
  'app',
  'php',
  'laravel',
  'connector',
  'setup',
  'redisClient',
  'targetCommand',
  'switch',
] as const;

export async function loadTarget(options: AnyTargetOptions): Promise<Target> {
  const name = options.target ?? (options.targetCommand === undefined ? 'memory' : 'laravel-redis');
  if (typeof name !== 'string')
    return 'open' in name ? name : driverTarget(Promise.resolve({ default: name }));
  const forModel = name.startsWith('model-') ? ['laravel', 'switch'] : [];
  const stray = LARAVEL_ONLY.find((option) => options[option] !== undefined && !forModel.includes(option));
  if (stray && !name.startsWith('laravel-')) {
    const flag = stray.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`);
    throw new UsageError(
      `--${flag} has no effect on ${name}. Add --target laravel-redis or --target laravel-database.`,
    );
  }
  const builtIn = BUILT_IN.get(name);
  if (!builtIn && !existsSync(name)) {
    throw new UsageError(`There is no target "${name}", and no such file. ${suggest(name, TARGET_NAMES)}`);
  }
  if (builtIn) return builtIn(options);
  if (/\.(ya?ml|json|php)$/.test(name))
    throw new UsageError(`--target takes a driver in TypeScript or JavaScript, and ${name} is not one.`);
  return loadTarget({ target: await (await import('./driver/load.ts')).loadDefinition(resolve(name)) });
}

/** Starts what the target needs, and leaves nothing behind when `use` ends. */
export async function withSession<T>(
  target: Target,
  options: ServiceOptions,
  use: (session: Session) => Promise<T>,
): Promise<T> {
  const services = await (await import('./services/services.ts')).openServices(target.needs, options);
  try {
    const session = await target.open((await services.namespace()).namespace);
    try {
      return await use(session);
    } finally {
      await session.close();
    }
  } finally {
    await services.close();
  }
}

export function withBench<T>(
  target: Target,
  options: ServiceOptions,
  use: (bench: Bench) => Promise<T>,
): Promise<T> {
  return withSession(target, options, (session) => use(targetBench(target, session)));
}
