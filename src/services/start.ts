import { Inconclusive, messageOf } from '../errors.ts';
import type { Server } from '../gate/command.ts';
import { startContainer } from './containers.ts';
import { findPostgres, startPostgres } from './local-postgres.ts';
import { findRedis, startRedis } from './local-redis.ts';
import type { Log } from './programs.ts';
import type { RunningServer } from './throwaway.ts';
import { SERVER_NAMES, URL_VARIABLES } from './urls.ts';

const INSTALL_COMMANDS: Record<Server, string> = {
  redis: '`apt-get install redis-server` or `brew install redis`',
  postgres: '`apt-get install postgresql` or `brew install postgresql`',
};

/** Starts a server of our own: from this machine's binaries, else in a container. */
export async function startServer(
  server: Server,
  greet: (url: string) => Promise<void>,
  log: Log,
): Promise<RunningServer> {
  const installed = server === 'redis' ? findRedis() : await findPostgres();
  if (installed) return server === 'redis' ? startRedis(installed) : startPostgres(installed);
  try {
    return await startContainer(server, greet, log);
  } catch (error) {
    throw new Inconclusive(
      `${SERVER_NAMES[server]} is not installed, and did not start in a container (${messageOf(error).trim()}).\n` +
        `Install it with ${INSTALL_COMMANDS[server]}, start Docker, ` +
        `or name a server with --${server}-url or ${URL_VARIABLES[server]}.`,
    );
  }
}
