import { existsSync } from 'node:fs';
import { messageOf } from '../../src/errors.ts';
import type { Server } from '../../src/gate/command.ts';
import { findLaravel } from '../../src/services/laravel.ts';
import { findProgram } from '../../src/services/programs.ts';
import { shareServer } from '../../src/vitest/servers.ts';
import type { TestProject } from 'vitest/node';
import { findChromium } from './chromium.ts';
import { whyNoContainers } from './podman.ts';
import { LARAVEL_VERSIONS, type LaravelVersion, laravelOptions } from './php.ts';
import { NODE_24, useTools } from './tools.ts';

export type Need = Server | `php${LaravelVersion}` | 'podman' | 'chromium' | 'actionlint' | 'node24';

declare module 'vitest' {
  interface ProvidedContext {
    /** For each need that is not met: why, and the command that would meet it. */
    unmetNeeds: Partial<Record<Need, string>>;
  }
}

/** Starts the servers once for all test files, and finds out which suites cannot run here. */
export default async function setup(project: TestProject): Promise<() => Promise<void>> {
  useTools();
  const stops: (() => Promise<void>)[] = [];
  const unmetNeeds: Partial<Record<Need, string>> = {
    podman: whyNoContainers(),
    node24: existsSync(NODE_24) ? undefined : 'With micromamba installed, `npm test` gets Node 24.',
    chromium: findChromium() ? undefined : 'Run `apt-get install chromium`, or set QUEUECHECK_CHROMIUM.',
    actionlint: findProgram('actionlint')
      ? undefined
      : 'With micromamba installed, `npm test` gets actionlint.',
  };

  async function startServer(server: Server): Promise<void> {
    try {
      stops.push(await shareServer(server));
    } catch (error) {
      unmetNeeds[server] = messageOf(error);
    }
  }

  async function cacheLaravel(version: LaravelVersion): Promise<void> {
    try {
      await findLaravel({ ...laravelOptions(version), log: console.log });
    } catch (error) {
      unmetNeeds[`php${version}`] =
        `${messageOf(error)}\nWith micromamba installed, \`npm test\` gets a PHP itself.`;
    }
  }

  await Promise.all([startServer('redis'), startServer('postgres'), ...LARAVEL_VERSIONS.map(cacheLaravel)]);
  project.provide('unmetNeeds', unmetNeeds);
  return async () => {
    await Promise.all(stops.map((stop) => stop()));
  };
}
