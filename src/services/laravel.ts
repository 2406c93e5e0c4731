import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Inconclusive, UsageError } from '../errors.ts';
import { autoloaderOf, cachedProject } from './composer.ts';
import { isAtLeast } from '../version.ts';
import { CHOOSE_PHP, findPhp, type Php } from './php.ts';
import { type Log, runProgram } from './programs.ts';

export interface LaravelOptions {
  /** A folder with `vendor/autoload.php`. Without it, Laravel is installed into the cache. */
  app?: string;
  /** A major version, such as `13`, or an exact one, such as `13.24.0`. */
  laravel?: string;
  php?: string;
  log?: Log;
}

export interface Laravel {
  php: string;
  phpVersion: string;
  autoload: string;
  version: string;
  /** PHP's, in lower case. */
  extensions: string[];
  hasPredis: boolean;
}

const OLDEST_PHP: Record<string, string> = { 12: '8.2', 13: '8.3' };

/** Asks the autoloader, which also finds a framework that is linked in or is the project itself. */
const PROBE = `require $argv[1];
  $application = 'Illuminate\\Foundation\\Application';
  echo "\\nqueuecheck ", class_exists($application) ? $application::VERSION : 'none',
    class_exists('Predis\\Client') ? ' predis' : '', "\\n";`;

export async function findLaravel(options: LaravelOptions = {}): Promise<Laravel> {
  const { app, laravel, log = () => {} } = options;
  checkUsage(options);
  const php = findPhp(options.php);
  const project = app ?? (await installedLaravel(laravel ?? defaultVersion(php, log), php, log));
  const autoload = resolve(autoloaderOf(project));

  const { output } = await runProgram(
    php.binary,
    ['-d', 'display_errors=stderr', '-r', PROBE, '--', autoload],
    {
      timeout: 60_000,
    },
  );
  const [, version, predis] = /^queuecheck (\S+)( predis)?$/m.exec(output) ?? [];
  if (!version) {
    throw new Inconclusive(
      `PHP ${php.version} could not load ${autoload}. Repair it, or ${CHOOSE_PHP}.\n${output}`,
    );
  }
  if (version === 'none') {
    throw new UsageError(`${project} has no Laravel. Run \`composer require laravel/framework\` there.`);
  }
  requirePhpFor(version, php);
  return {
    php: php.binary,
    phpVersion: php.version,
    autoload,
    version,
    extensions: php.extensions,
    hasPredis: predis !== undefined,
  };
}

function checkUsage({ app, laravel }: LaravelOptions): void {
  if (app !== undefined && laravel !== undefined) {
    throw new UsageError('--app uses the Laravel of that project, so it cannot be combined with --laravel.');
  }
  if (app !== undefined && !existsSync(autoloaderOf(app))) {
    throw new UsageError(
      `${autoloaderOf(app)} does not exist. Check --app, or run \`composer install\` there.`,
    );
  }
  if (laravel !== undefined && !/^v?\d+(\.\d+\.\d+)?$/.test(laravel)) {
    throw new UsageError(`--laravel takes 12, 13 or an exact version such as 13.24.0, not "${laravel}".`);
  }
}

function defaultVersion(php: Php, log: Log): string {
  if (canRun('13', php)) return '13';
  log(`Using Laravel 12, because Laravel 13 needs PHP ${OLDEST_PHP[13]} and this is PHP ${php.version}.`);
  return '12';
}

function installedLaravel(wanted: string, php: Php, log: Log): Promise<string> {
  const version = wanted.replace(/^v/, '');
  requirePhpFor(version, php);
  const require = {
    'laravel/framework': version.includes('.') ? version : `^${version}.0`,
    'predis/predis': '*',
  };
  return cachedProject({ title: `Laravel ${version}`, require }, php, log);
}

/** Composer judges the versions that are not in the table. */
function oldestPhpFor(laravel: string): string {
  return OLDEST_PHP[Number.parseInt(laravel, 10)] ?? '0';
}

function canRun(laravel: string, php: Php): boolean {
  return isAtLeast(php.version, oldestPhpFor(laravel));
}

export function requirePhpFor(laravel: string, php: Php): void {
  if (canRun(laravel, php)) return;
  throw new Inconclusive(
    `Laravel ${laravel} needs PHP ${oldestPhpFor(laravel)} or later, and ${php.binary} is PHP ${php.version}. ` +
      `Install a newer PHP, or ${CHOOSE_PHP}.`,
  );
}
