// Servers that belong to one test file, so that it can fill, watch and kill them.

import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll } from 'vitest';
import type { Server } from '../../src/gate/command.ts';
import { startServer } from '../../src/services/start.ts';
import type { RunningServer } from '../../src/services/throwaway.ts';
import { URL_VARIABLES } from '../../src/services/urls.ts';
import { redisCall, sql } from '../services/clients.ts';
import { laravelOptions } from '../support/php.ts';
import { CHECKOUT } from '../support/tools.ts';

export const MISBEHAVING = fileURLToPath(new URL('misbehaving.ts', import.meta.url));

export type Urls = Partial<Record<Server, string>>;

export function ownServer(server: Server): Promise<RunningServer> {
  const greet = async (url: string) => {
    await (server === 'redis' ? redisCall(url, 'PING') : sql(url, 'SELECT 1'));
  };
  return startServer(server, greet, () => {});
}

/** The URLs are there once the suite's tests begin. */
export function ownServers<Needed extends Server>(...needs: Needed[]): Record<Needed, string> {
  const urls = {} as Record<Needed, string>;
  const stops: RunningServer['stop'][] = [];
  beforeAll(async () => {
    for (const server of needs) {
      const { url, stop } = await ownServer(server);
      urls[server] = url;
      stops.push(stop);
    }
  });
  afterAll(() => Promise.all(stops.map((stop) => stop())));
  return urls;
}

/** The variables that name these servers and no others, and our BullMQ. */
export function variablesFor({ redis, postgres }: Urls): NodeJS.ProcessEnv {
  return {
    [URL_VARIABLES.redis]: redis,
    [URL_VARIABLES.postgres]: postgres,
    QUEUECHECK_BULLMQ: join(CHECKOUT, 'node_modules/bullmq'),
  };
}

/** The keys and schemas of checks. */
export async function leftOn({ redis, postgres }: Urls): Promise<unknown[]> {
  return [
    ...(redis ? ((await redisCall(redis, 'KEYS', 'queuecheck*')) as string[]) : []),
    ...(postgres
      ? await sql(postgres, "SELECT nspname FROM pg_namespace WHERE nspname LIKE 'queuecheck%'")
      : []),
  ];
}

export function targetFlags(target: string): string {
  if (!target.startsWith('laravel-')) return `--target ${target}`;
  const { php, laravel } = laravelOptions('12');
  return `--target ${target} --php ${php} --laravel ${laravel}`;
}
