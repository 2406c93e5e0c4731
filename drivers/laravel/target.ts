// The targets laravel-redis and laravel-database: unmodified Laravel, driven by the program in php/.

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Inconclusive, UsageError } from '../../src/errors.ts';
import {
  type Behaviour,
  laravelBehaviour,
  REFERENCE_VERSION,
  withSwitches,
} from '../../src/model/behaviour.ts';
import { remoteSession } from '../../src/remote/session.ts';
import type { Target } from '../../src/run/target.ts';
import type { Family } from '../../src/scenario/types.ts';
import { findLaravel, type Laravel, type LaravelOptions } from '../../src/services/laravel.ts';
import { isAtLeast } from '../../src/version.ts';

export interface LaravelTargetOptions extends LaravelOptions {
  /** A class that implements ConnectorInterface, to test in place of Laravel's own queue. */
  connector?: string;
  /** A PHP file to load first. */
  setup?: string;
  redisClient?: 'phpredis' | 'predis';
  /** Switches of the model, each as `name=value`. */
  switch?: string[];
  /** A shell command that speaks the target protocol, to run in place of Laravel. */
  targetCommand?: string;
}

const LAUNCHER = fileURLToPath(
  new URL('drivers/laravel/php/launcher.php', import.meta.resolve('queuecheck/package.json')),
);
const DEFAULT_RUNS = 1500;

/** The releases that the model has been checked against, as ranges. */
const CHECKED_VERSIONS = [
  ['12.64.0', '12.72.0'],
  ['13.26.0', '13.43.0'],
] as const;

/** Someone else's queue need not have the seams that are inside Laravel's. */
const FOREIGN_QUEUE: Partial<Behaviour> = {
  bulkInOneStatement: 'either',
  readsClockOnce: 'either',
  reserveErrorFailsJob: 'either',
};

const PHP_SETTINGS = [
  'display_errors=stderr',
  'log_errors=0',
  // An actor may be held for any length of time.
  'default_socket_timeout=-1',
  'zend.exception_ignore_args=1',
  // Forks share what any of them has compiled.
  'opcache.enable_cli=1',
  'opcache.file_update_protection=0',
];

function redisClientOf({ extensions, hasPredis, php }: Laravel, wanted: LaravelTargetOptions['redisClient']) {
  const available = { phpredis: extensions.includes('redis'), predis: hasPredis };
  // A lost reply is repeatable with phpredis only on Linux: see src/remote/drop.ts.
  const prefersPhpredis = available.phpredis && (process.platform === 'linux' || !hasPredis);
  const client = wanted ?? (prefersPhpredis ? 'phpredis' : 'predis');
  if (available[client]) return client;
  const remedies = {
    phpredis: `the redis extension for ${php} (on Debian, php-redis)`,
    predis: 'predis/predis in the project',
  };
  throw new Inconclusive(
    `Laravel has no Redis client. Install ${wanted ? remedies[wanted] : Object.values(remedies).join(', or ')}.`,
  );
}

interface Program {
  name: string;
  command: string[];
  version: string;
  description: string;
  runtime?: string[];
}

async function phpProgram(family: Family, options: LaravelTargetOptions): Promise<Program> {
  const { connector } = options;
  const setup = options.setup === undefined ? undefined : resolve(options.setup);
  if (setup !== undefined && !existsSync(setup))
    throw new UsageError(`The set-up file ${options.setup} does not exist.`);
  const laravel = await findLaravel(options);
  const { php, autoload, version } = laravel;
  const redisClient = family === 'redis' ? redisClientOf(laravel, options.redisClient) : 'none';
  const checked = CHECKED_VERSIONS.some(
    ([oldest, newest]) => isAtLeast(version, oldest) && isAtLeast(newest, version),
  );
  return {
    name: 'PHP',
    runtime: [`PHP ${laravel.phpVersion}`],
    command: [
      php,
      ...PHP_SETTINGS.flatMap((setting) => ['-d', setting]),
      LAUNCHER,
      JSON.stringify({ autoload, family, redisClient, connector, setup }),
    ],
    version,
    description:
      `Laravel ${version} with ${connector ?? options.setup ?? `its ${family} queue`}` +
      (family === 'redis' ? ` on ${redisClient}` : '') +
      (checked
        ? ''
        : ' (not a version that the model was checked against: it is held to the nearest known behaviour)'),
  };
}

export async function laravelTarget(family: Family, options: LaravelTargetOptions): Promise<Target> {
  const { targetCommand } = options;
  const { name, command, version, description, runtime } =
    targetCommand === undefined
      ? await phpProgram(family, options)
      : {
          name: targetCommand,
          command: ['sh', '-c', targetCommand],
          version: REFERENCE_VERSION,
          description: targetCommand,
        };
  const foreign = (targetCommand ?? options.connector ?? options.setup) !== undefined;
  return {
    name: `laravel-${family}`,
    family,
    behaviour: withSwitches(
      { ...laravelBehaviour(family, version), ...(foreign && FOREIGN_QUEUE) },
      options.switch,
    ),
    needs: family === 'redis' ? ['redis', 'postgres'] : ['postgres'],
    claims: [],
    conformance: true,
    subject: (options.connector ?? options.setup) === undefined ? 'framework' : 'storage',
    defaultRuns: DEFAULT_RUNS,
    version,
    // queue:clear is not part of what a queue has to implement.
    unsupported: foreign ? ['clear'] : [],
    description,
    runtime,
    open: (namespace) => remoteSession(name, command, namespace),
  };
}
