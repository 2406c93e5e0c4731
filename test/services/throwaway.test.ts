import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { removeStaleFolders } from '../../src/services/folders.ts';
import { findPostgres, startPostgres } from '../../src/services/local-postgres.ts';
import { startRedis } from '../../src/services/local-redis.ts';
import type { Namespace } from '../../src/services/types.ts';
import { postgresConfig, redisOptions } from '../../src/services/urls.ts';
import { describeWith } from '../support/servers.ts';
import { redisCall, sql } from './clients.ts';
import { NO_URLS, scratchFolder, startHolder } from './set-up.ts';

function foldersOf({ redis, postgres }: Required<Namespace>): [string, string] {
  return [dirname(redisOptions(redis.url).path!), postgresConfig(postgres.url).host!];
}

describeWith(['redis', 'postgres'], 'throwaway servers', () => {
  it('listen on private sockets alone, whatever the usual variables say', async () => {
    const nowhere = scratchFolder();
    const holder = await startHolder({
      ...NO_URLS,
      REDIS_URL: `redis+unix://${nowhere}/redis.sock`,
      DATABASE_URL: `postgresql://ada@/db?host=${nowhere}`,
      PGHOST: nowhere,
      PGDATA: nowhere,
      PGPORT: '1',
      PGSSLMODE: 'require',
      PGOPTIONS: '-c no_such_setting=1',
    });
    expect(await redisCall(holder.redis.url, 'INFO', 'server')).toMatch(/^tcp_port:0\s/m);
    expect(await sql(holder.postgres.url, 'SHOW listen_addresses')).toEqual(['']);
    for (const folder of foldersOf(holder)) expect(statSync(folder).mode & 0o777).toBe(0o700);
  });

  it('start from binaries in a folder that only this user can enter', async ({ skip }) => {
    const installed = await findPostgres();
    if (!installed) return skip('Postgres is not installed here.');
    const bin = join(scratchFolder(), 'bin');
    symlinkSync(installed, bin);
    const { url, stop } = await startPostgres(bin);
    onTestFinished(stop);
    expect(await sql(url, 'SELECT 1')).toEqual([1]);
  });

  it('still answer after Ctrl-C, and are gone after the clean-up', async () => {
    const holder = await startHolder(NO_URLS);
    process.kill(-holder.child.pid!, 'SIGINT');
    expect(await holder.exited).toEqual([0, null]);
    expect(foldersOf(holder).filter(existsSync)).toEqual([]);
  });

  it('end by themselves after SIGKILL', async () => {
    const holder = await startHolder(NO_URLS);
    const redisInfo = String(await redisCall(holder.redis.url, 'INFO', 'server'));
    const pids = [
      Number(/process_id:(\d+)/.exec(redisInfo)![1]),
      Number.parseInt(readFileSync(join(foldersOf(holder)[1], 'data', 'postmaster.pid'), 'utf8'), 10),
    ];
    holder.child.kill('SIGKILL');
    await expect.poll(() => foldersOf(holder).filter(existsSync), { timeout: 20_000 }).toEqual([]);
    for (const pid of pids) expect(() => process.kill(pid, 0)).toThrow(/ESRCH/);
  });
});

it('passes on the words of a server that does not start', async () => {
  const program = join(scratchFolder(), 'redis-server');
  writeFileSync(program, '#!/bin/sh\necho "out of memory" >&2; exit 1', { mode: 0o755 });
  await expect(startRedis(program)).rejects.toThrow(/did not start:\nout of memory/);
});

it('removes only the folders of ended processes that are not in use', async () => {
  const parent = scratchFolder();
  const ended = spawnSync('true').pid;
  const kept = [
    `queuecheck-redis-${process.pid}-aaaaaa`,
    `queuecheck-redis-${ended}-inUse0`,
    'queuecheck-out',
  ];
  const all = [...kept, `queuecheck-redis-${ended}-aaaaaa`];
  for (const name of all) mkdirSync(join(parent, name));
  await removeStaleFolders(parent, 'redis', async (folder) => folder.endsWith('inUse0'));
  expect(all.filter((name) => existsSync(join(parent, name)))).toEqual(kept);
});
