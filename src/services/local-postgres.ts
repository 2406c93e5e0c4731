import type { SpawnOptions } from 'node:child_process';
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { chown, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Inconclusive } from '../errors.ts';
import { removeFolder } from './folders.ts';
import { findProgram, runProgram } from './programs.ts';
import { isRoot, launch, makeServerFolder, type RunningServer } from './throwaway.ts';

const DEBIAN_VERSIONS = '/usr/lib/postgresql';
/** Only part of the socket's name: nothing listens on TCP. */
const PORT = 5432;
const ROLE = 'queuecheck';
/** Postgres refuses to run as root. This is `nobody`, which needs no entry of its own. */
const UNPRIVILEGED = { uid: 65534, gid: 65534 };

/** The data is thrown away, so nothing needs to reach the disk. */
export const FAST_POSTGRES_ARGS = [
  'fsync=off',
  'synchronous_commit=off',
  'full_page_writes=off',
  'wal_level=minimal',
  'max_wal_senders=0',
  'jit=off',
  'max_connections=500',
].flatMap((setting) => ['-c', setting]);

/** The folder that holds both `initdb` and `postgres`. */
export async function findPostgres(): Promise<string | undefined> {
  const hasServer = (bin: string) => ['initdb', 'postgres'].every((name) => existsSync(join(bin, name)));
  const initdb = findProgram('initdb');
  const debianVersions = existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS) : [];
  const found = [
    ...(initdb ? [dirname(realpathSync(initdb))] : []),
    ...debianVersions.sort((a, b) => Number(b) - Number(a)).map((v) => join(DEBIAN_VERSIONS, v, 'bin')),
  ].find(hasServer);
  if (found) return found;
  const { ok, output } = await runProgram('pg_config', ['--bindir']);
  return ok && hasServer(output) ? output : undefined;
}

export async function startPostgres(installedBin: string): Promise<RunningServer> {
  const folder = await makeServerFolder('postgres', `.s.PGSQL.${PORT}`);
  const data = join(folder, 'data');
  const spawnOptions: SpawnOptions = {
    ...(isRoot ? UNPRIVILEGED : {}),
    cwd: folder,
    detached: true,
    // No PG* variable may reach the server. With TZ set, initdb skips its search for the time zone.
    env: { PATH: process.env.PATH, LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH, LC_ALL: 'C', TZ: 'GMT' },
  };
  try {
    if (isRoot) await chown(folder, UNPRIVILEGED.uid, UNPRIVILEGED.gid);
    const bin = isRoot ? await reachableBin(installedBin, folder, spawnOptions) : installedBin;
    const initdb = await runProgram(
      join(bin, 'initdb'),
      ['-D', data, '-U', ROLE, '--auth=trust', '--encoding=UTF8', '--no-locale', '--no-sync'],
      spawnOptions,
    );
    if (!initdb.ok) throw new Inconclusive(`${join(installedBin, 'initdb')} failed:\n${initdb.output}`);
    const stop = await launch({
      program: join(bin, 'postgres'),
      args: ['-D', data, '-h', '', '-k', folder, '-p', String(PORT), ...FAST_POSTGRES_ARGS],
      folder,
      stopSignal: 'QUIT',
      spawnOptions,
      // pg_ctl reads the same line.
      isReady: async () =>
        /^ready/m.test(await readFile(join(data, 'postmaster.pid'), 'utf8').catch(() => '')),
    });
    const host = encodeURIComponent(folder).replaceAll('%2F', '/');
    return { url: `postgresql://${ROLE}@/postgres?host=${host}&port=${PORT}`, stop };
  } catch (error) {
    await removeFolder(folder);
    throw error;
  }
}

/**
 * An installation under a closed folder, such as a checkout in /root, is mirrored into the server's
 * own folder. Postgres finds its files relative to its binary, so the mirror runs as it is.
 */
async function reachableBin(bin: string, folder: string, asUser: SpawnOptions): Promise<string> {
  const runs = async (candidate: string) =>
    (await runProgram(join(candidate, 'postgres'), ['--version'], asUser)).ok;
  if (await runs(bin)) return bin;
  const parts = ['bin', 'lib', 'share'].map((part) => join(dirname(bin), part)).filter(existsSync);
  const linked = await runProgram('cp', ['-al', ...parts, folder]);
  // Hard links cannot cross file systems.
  if (!linked.ok) await runProgram('cp', ['-a', ...parts, folder]);
  if (await runs(join(folder, 'bin'))) return join(folder, 'bin');
  throw new Inconclusive(
    `Postgres refuses to run as root, and the user nobody cannot run ${join(bin, 'postgres')}. ` +
      'Run queuecheck as another user, install Postgres where all users can read it, or pass --postgres-url.',
  );
}
