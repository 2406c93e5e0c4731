import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Server } from '../gate/command.ts';
import { connecting } from '../supervise/connections.ts';
import { FAST_POSTGRES_ARGS } from './local-postgres.ts';
import type { Log } from './programs.ts';
import { START_LIMIT_MS, type RunningServer } from './throwaway.ts';
import { SERVER_NAMES } from './urls.ts';

const LOOPBACK = '127.0.0.1';

interface Recipe {
  image: string;
  port: number;
  command: string[];
  environment: Record<string, string>;
  readyLine: RegExp;
  url(hostPort: number): string;
}

/** Other users of this machine can reach loopback, so each server gets a password. */
const RECIPES: Record<Server, (password: string) => Recipe> = {
  redis: (password) => ({
    image: process.env.QUEUECHECK_REDIS_IMAGE || 'redis:7-alpine',
    port: 6379,
    command: ['redis-server', '--save', '', '--appendonly', 'no', '--requirepass', password],
    environment: {},
    readyLine: /Ready to accept connections/,
    url: (port) => `redis://:${password}@${LOOPBACK}:${port}`,
  }),
  postgres: (password) => ({
    image: process.env.QUEUECHECK_POSTGRES_IMAGE || 'postgres:17-alpine',
    port: 5432,
    command: ['postgres', ...FAST_POSTGRES_ARGS],
    environment: { POSTGRES_PASSWORD: password },
    // The official image first runs a server without TCP, which also says that it is ready.
    readyLine: /listening on IPv4 address/,
    url: (port) => `postgresql://postgres:${password}@${LOOPBACK}:${port}/postgres`,
  }),
};

/** Starts a server through testcontainers, and waits until `greet` succeeds on its URL. */
export async function startContainer(
  server: Server,
  greet: (url: string) => Promise<void>,
  log: Log,
): Promise<RunningServer> {
  // Loading takes most of a second, which runs without containers should not pay.
  const { GenericContainer, getContainerRuntimeClient, Wait } = await import('testcontainers');
  await getContainerRuntimeClient();
  const recipe = RECIPES[server](randomBytes(16).toString('hex'));

  /** testcontainers publishes ports on every interface, and has no setting for that. */
  class LoopbackContainer extends GenericContainer {
    protected override async beforeContainerCreated(): Promise<void> {
      this.hostConfig.PortBindings = { [`${recipe.port}/tcp`]: [{ HostIp: LOOPBACK, HostPort: '' }] };
    }
  }

  log(`Starting ${SERVER_NAMES[server]} in a container, from the image ${recipe.image}.`);
  const container = await new LoopbackContainer(recipe.image)
    .withCommand(recipe.command)
    .withEnvironment(recipe.environment)
    .withExposedPorts(recipe.port)
    .withWaitStrategy(Wait.forLogMessage(recipe.readyLine))
    .start();
  const url = recipe.url(container.getMappedPort(recipe.port));
  const stop = async () => {
    await connecting(() => container.stop());
  };

  for (const deadline = Date.now() + START_LIMIT_MS; ; await sleep(50)) {
    try {
      await greet(url);
      return { url, stop };
    } catch (error) {
      if (Date.now() < deadline) continue;
      await stop();
      throw error;
    }
  }
}
