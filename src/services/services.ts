import { randomBytes } from 'node:crypto';
import { Inconclusive, messageOf } from '../errors.ts';
import type { Server } from '../gate/command.ts';
import { connecting } from '../supervise/connections.ts';
import { connectPostgresTenancy } from './postgres-tenancy.ts';
import type { Log } from './programs.ts';
import { connectRedisTenancy } from './redis-tenancy.ts';
import { startServer } from './start.ts';
import type { Tenancy } from './tenancy.ts';
import type { Namespace } from './types.ts';
import { postgresConfig, redisOptions, SERVER_NAMES, URL_VARIABLES } from './urls.ts';

export interface ServiceUrls {
  redisUrl?: string;
  postgresUrl?: string;
}

export interface ServiceOptions extends ServiceUrls {
  log?: Log;
}

export interface OpenNamespace {
  namespace: Namespace;
  /** Removes its keys and schema. Close the connections that worked in it first. */
  close: () => Promise<void>;
}

export interface Services {
  /** Of the needed servers only. They may hold passwords: never print them. */
  urls: ServiceUrls;
  namespace(): Promise<OpenNamespace>;
  /** Closes the namespaces that are still open, and stops the servers that were started. */
  close(): Promise<void>;
}

interface Service {
  server: Server;
  url: string;
  tenancy: Tenancy;
  close(): Promise<void>;
}

const CLIENTS = {
  redis: { parseUrl: redisOptions, connect: connectRedisTenancy },
  postgres: { parseUrl: postgresConfig, connect: connectPostgresTenancy },
};

/** Reaches each needed server at the URL that was given for it, or else starts a throwaway one. */
export async function openServices(needs: Server[], options: ServiceOptions = {}): Promise<Services> {
  const log = options.log ?? (() => {});
  const wanted = [...new Set(needs)].map((server) => {
    const givenUrl = options[`${server}Url`] ?? (process.env[URL_VARIABLES[server]] || undefined);
    if (givenUrl !== undefined) CLIENTS[server].parseUrl(givenUrl);
    return { server, givenUrl };
  });

  const outcomes = await Promise.allSettled(
    wanted.map((each) => openService(each.server, each.givenUrl, log)),
  );
  const services = outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? [outcome.value] : []));
  const failures = outcomes.flatMap((outcome) =>
    outcome.status === 'rejected' ? [messageOf(outcome.reason)] : [],
  );
  const namespaceClosers = new Set<() => Promise<void>>();
  const close = once(async () => {
    for (const closeNamespace of namespaceClosers) await closeNamespace();
    await Promise.all(services.map((service) => service.close()));
  });
  if (failures.length > 0) {
    await close();
    throw new Inconclusive(failures.join('\n'));
  }

  async function openNamespace(): Promise<OpenNamespace> {
    const id = randomBytes(8).toString('hex').slice(1);
    const closeNamespace = once(async () => {
      await Promise.all(services.map((service) => removeNamespace(service, id, log)));
      namespaceClosers.delete(closeNamespace);
    });
    namespaceClosers.add(closeNamespace);
    const namespace: Namespace = {};
    for (const { server, url, tenancy } of services) {
      const name = await tenancy.create(id).catch(async (error: unknown) => {
        await closeNamespace();
        throw new Inconclusive(`Cannot make a namespace on ${SERVER_NAMES[server]}: ${reasonOf(error)}`);
      });
      if (server === 'redis') namespace.redis = { url, prefix: name };
      else namespace.postgres = { url, schema: name };
    }
    return { namespace, close: closeNamespace };
  }

  const urls = Object.fromEntries(services.map(({ server, url }) => [`${server}Url`, url]));
  return { urls, namespace: openNamespace, close };
}

async function openService(server: Server, givenUrl: string | undefined, log: Log): Promise<Service> {
  const { connect } = CLIENTS[server];
  const greet = async (url: string) => (await connect(url)).disconnect();
  const { url, stop } =
    givenUrl === undefined
      ? await connecting(() => startServer(server, greet, log))
      : { url: givenUrl, stop: async () => {} };
  const tenancy = await connect(url).catch(async (error: unknown) => {
    await stop();
    const advice = givenUrl
      ? `\nCheck --${server}-url or ${URL_VARIABLES[server]}, and that the server runs.`
      : '';
    throw new Inconclusive(`Cannot connect to ${SERVER_NAMES[server]}: ${reasonOf(error)}${advice}`);
  });
  const service = { server, url, tenancy, close: () => tenancy.disconnect().finally(stop) };
  // A user who may not look for leftovers can still run checks.
  for (const id of await tenancy.findAbandoned().catch(() => [])) {
    log(`Removing the namespace ${id}, which an earlier run left on ${SERVER_NAMES[server]}.`);
    await removeNamespace(service, id, log);
  }
  return service;
}

/** Never throws: clean-up follows failures, such as a server's death, and must not hide them. */
async function removeNamespace({ server, tenancy }: Service, id: string, log: Log): Promise<void> {
  await tenancy.remove(id).catch((error: unknown) => {
    log(
      `The namespace ${id} stays on ${SERVER_NAMES[server]} until a later run removes it: ${reasonOf(error)}`,
    );
  });
}

/** A host with several addresses fails with one error for each, and no message of its own. */
function reasonOf(error: unknown): string {
  return messageOf(error instanceof AggregateError ? error.errors[0] : error);
}

function once(work: () => Promise<void>): () => Promise<void> {
  let started: Promise<void> | undefined;
  return () => (started ??= work());
}
