import { Redis, type RedisOptions } from 'ioredis';
import { connecting } from '../supervise/connections.ts';
import { ANSWER_LIMIT_MS, ID_PATTERN, type Tenancy } from './tenancy.ts';
import { redisOptions } from './urls.ts';

const MARKER_VALUE = 'A queuecheck run owns the keys under this prefix.';
const MARKER_NAME = new RegExp(`^queuecheck:(${ID_PATTERN})$`);

/** The marker key, and the channel of the claim. It lies outside the prefix, which runs may wipe. */
const nameOf = (id: string) => `queuecheck:${id}`;

/** A claim is a subscription: unlike other idle clients, subscribers are never timed out. */
export async function connectRedisTenancy(url: string): Promise<Tenancy> {
  const { db, ...address } = redisOptions(url);
  const settings = {
    ...address,
    // Every version of Redis speaks it.
    protocol: 2,
    lazyConnect: true,
    retryStrategy: () => null,
    connectTimeout: ANSWER_LIMIT_MS,
    commandTimeout: ANSWER_LIMIT_MS,
  } satisfies RedisOptions;
  const subscriber = new Redis(settings).on('error', () => {});

  /** The connection is opened for each piece of work, since the server may close an idle one. */
  async function withConnection<Result>(work: (client: Redis) => Promise<Result>): Promise<Result> {
    // ioredis rejects with "Connection is closed", and gives the reason only as an event.
    let reason: unknown;
    const client = new Redis(settings).on('error', (error) => (reason ??= error));
    try {
      await connecting(() => client.connect());
      if (db) await client.select(db);
      return await work(client);
    } catch (error) {
      throw reason ?? error;
    } finally {
      hangUp(client);
    }
  }

  await withConnection((client) => client.ping());
  return {
    create: (id) =>
      withConnection(async (client) => {
        // An ACL may forbid channels. A namespace without a claim gets no marker, so it is never swept.
        const isClaimed = await connecting(() => subscriber.subscribe(nameOf(id))).then(Boolean, () => false);
        if (isClaimed) await client.set(nameOf(id), MARKER_VALUE);
        return `${nameOf(id)}:`;
      }),
    remove: (id) =>
      withConnection(async (client) => {
        for await (const keys of client.scanBufferStream({ match: `${nameOf(id)}:*`, count: 1000 })) {
          if (keys.length > 0) await client.unlink(keys);
        }
        await client.unlink(nameOf(id));
      }),
    findAbandoned: () =>
      withConnection(async (client) => {
        const ids: string[] = [];
        const match = nameOf('?'.repeat(15));
        for await (const keys of client.scanStream({ match, count: 1000 })) {
          for (const key of keys as string[]) {
            const id = MARKER_NAME.exec(key)?.[1];
            if (!id || (await client.type(key)) !== 'string' || (await client.get(key)) !== MARKER_VALUE)
              continue;
            const [, subscribers] = await client.pubsub('NUMSUB', key);
            if (Number(subscribers) === 0) ids.push(id);
          }
        }
        return ids;
      }),
    disconnect: async () => hangUp(subscriber),
  };
}

/** On a connection that has already ended, `disconnect` would keep the process alive for two seconds. */
function hangUp(client: Redis): void {
  if (client.status !== 'end') client.disconnect();
}
