import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { Inconclusive } from '../../src/errors.ts';
import { openServices, type Services } from '../../src/services/services.ts';
import { describeWith } from '../support/servers.ts';
import { redisCall, sql } from './clients.ts';
import { NO_URLS, scratchFolder, startHolder } from './set-up.ts';

describeWith(['redis', 'postgres'], 'namespaces on servers that hold other data', () => {
  let servers: Services;
  let redisUrl: string;
  let postgresUrl: string;
  let foreignData: unknown;

  const open = () => openServices(['redis', 'postgres'], servers.urls);
  const contents = async () => ({
    keys: ((await redisCall(redisUrl, 'KEYS', '*')) as string[]).sort(),
    schemas: await sql(postgresUrl, 'SELECT nspname FROM pg_namespace ORDER BY 1'),
    jobs: await sql(postgresUrl, 'SELECT id FROM public.jobs'),
  });

  beforeAll(async () => {
    Object.assign(process.env, NO_URLS);
    servers = await openServices(['redis', 'postgres']);
    ({ redisUrl, postgresUrl } = servers.urls as Required<Services['urls']>);
    // Some of it is named like ours, but has no marker.
    await redisCall(
      redisUrl,
      'MSET',
      'queuecheck:0123456789abcde',
      'a',
      'queuecheck:0123456789abcde:key',
      'b',
    );
    await redisCall(redisUrl, 'RPUSH', 'queues:default', 'job');
    await sql(postgresUrl, 'CREATE TABLE jobs AS SELECT 7 AS id');
    await sql(postgresUrl, 'CREATE SCHEMA queuecheck_0123456789abcde');
    foreignData = await contents();
  });
  afterAll(() => servers.close());

  it('removes its own keys and schema, and spares those of a check that still runs', async () => {
    const first = await open();
    const { redis, postgres } = (await first.namespace()).namespace;
    await redisCall(redisUrl, 'SET', Buffer.from(`${redis!.prefix}\xff`, 'latin1'), 'not UTF-8');
    await sql(postgresUrl, `CREATE TABLE ${postgres!.schema}.jobs ()`);
    const whileFirstRuns = await contents();

    const second = await open();
    const other = await second.namespace();
    expect(other.namespace.redis!.prefix).not.toBe(redis!.prefix);
    await other.close();
    expect(await contents()).toEqual(whileFirstRuns);

    await Promise.all([first.close(), second.close()]);
    expect(await contents()).toEqual(foreignData);
  });

  it('removes what a killed run left', async () => {
    const holder = await startHolder({
      QUEUECHECK_REDIS_URL: redisUrl,
      QUEUECHECK_POSTGRES_URL: postgresUrl,
    });
    holder.child.kill('SIGKILL');
    await holder.exited;
    expect((await contents()).keys).toContain(`${holder.redis.prefix}key`);
    expect((await contents()).schemas).toContain(holder.postgres.schema);

    await vi.waitFor(async () => {
      await (await open()).close();
      expect(await contents()).toEqual(foreignData);
    }, 10_000);
  });

  it('logs in with a password, and never shows a wrong one', async () => {
    await redisCall(redisUrl, 'ACL', 'SETUSER', 'ada', 'on', '>right', '~*', '+@all');
    const asAda = (password: string) => ({ redisUrl: `${redisUrl}?username=ada&password=${password}` });
    const services = await openServices(['redis'], asAda('right'));
    expect((await services.namespace()).namespace.redis!.prefix).toMatch(/^[\w:]+$/);
    await services.close();

    const refused = openServices(['redis'], asAda('hunter2'));
    await expect(refused).rejects.toThrow(/WRONGPASS/);
    await expect(refused).rejects.not.toThrow(/hunter2/);
  });

  it('is inconclusive when nothing answers at the URLs', async () => {
    const folder = scratchFolder();
    const opening = openServices(['redis', 'postgres'], {
      redisUrl: `redis+unix://${join(folder, 'redis.sock')}`,
      postgresUrl: `postgresql://ada:hunter2@/db?host=${folder}`,
    });
    await expect(opening).rejects.toThrow(Inconclusive);
    await expect(opening).rejects.toThrow(/connect to Redis: .*ENOENT.*connect to Postgres: .*ENOENT/s);
    await expect(opening).rejects.not.toThrow(/hunter2/);
  });
});
