import { join } from 'node:path';
import { requirePhpFor } from '../../src/services/laravel.ts';
import { findPhp } from '../../src/services/php.ts';
import { TOOLS, useTools } from './tools.ts';

export const LARAVEL_VERSIONS = ['12', '13', '13.26.1'] as const;
export type LaravelVersion = (typeof LARAVEL_VERSIONS)[number];

export const TOOLS_PHP = join(TOOLS, 'php', 'bin', 'php');

/**
 * Options for `findLaravel`: the system's PHP where it can run that version, else the one in `.tools/`.
 * It never throws, because the body of a skipped suite still runs.
 */
export function laravelOptions(version: LaravelVersion): { php: string; laravel: string } {
  useTools();
  try {
    const php = findPhp();
    requirePhpFor(version, php);
    return { php: php.binary, laravel: version };
  } catch {
    return { php: TOOLS_PHP, laravel: version };
  }
}
