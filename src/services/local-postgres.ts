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
const INITDB_ARGS = ['-U', ROLE, '--auth=trust', '--encoding=UTF8', '--no-locale', '--no-sync'];
const NOBODY = 65534;

/** For binaries under a closed folder, such as a checkout in /root: `nobody` keeps root's right to read. */
const MAY_READ_ALL = [
  `--reuid=${NOBODY}`,
  `--regid=${NOBODY}`,
  '--clear-groups',
  '--inh-caps=+dac_read_search',
  '--ambient-caps=+dac_read_search',
  // Without this, access(2) ignores the capability.
  '--securebits=+no_setuid_fixup',
];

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

export async function startPostgres(bin: string): Promise<RunningServer> {
  const folder = await makeServerFolder('postgres', `.s.PGSQL.${PORT}`);
  const data = join(folder, 'data');
  try {
    if (isRoot) await chown(folder, NOBODY, NOBODY);
    const { commandFor, user } = await chooseRunner(bin);
    const spawnOptions: SpawnOptions = {
      ...user,
      cwd: folder,
      detached: true,
      // No PG* variable may reach the server. With TZ set, initdb skips its search for the time zone.
      env: { PATH: process.env.PATH, LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH, LC_ALL: 'C', TZ: 'GMT' },
    };
    const initdb = await runProgram(...commandFor('initdb', ['-D', data, ...INITDB_ARGS]), spawnOptions);
    if (!initdb.ok) throw new Inconclusive(`${join(bin, 'initdb')} failed:\n${initdb.output}`);
    const socketOnly = ['-h', '', '-k', folder, '-p', String(PORT)];
    const [program, args] = commandFor('postgres', ['-D', data, ...socketOnly, ...FAST_POSTGRES_ARGS]);
    const stop = await launch({
      program,
      args,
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

interface Runner {
  commandFor: (name: string, args: string[]) => [program: string, args: string[]];
  user?: { uid: number; gid: number };
}

/** How to run the programs in `bin`, given that Postgres refuses to run as root. */
async function chooseRunner(bin: string): Promise<Runner> {
  const directly: Runner = { commandFor: (name, args) => [join(bin, name), args] };
  if (!isRoot) return directly;
  const asNobody: Runner = { ...directly, user: { uid: NOBODY, gid: NOBODY } };
  const asReadingNobody: Runner = {
    commandFor: (name, args) => ['setpriv', [...MAY_READ_ALL, join(bin, name), ...args]],
  };
  for (const runner of [asNobody, asReadingNobody]) {
    const { ok } = await runProgram(...runner.commandFor('postgres', ['--version']), {
      ...runner.user,
      cwd: '/',
    });
    if (ok) return runner;
  }
  throw new Inconclusive(
    `Postgres refuses to run as root, and the user nobody cannot run ${join(bin, 'postgres')}. ` +
      'Run queuecheck as another user, install Postgres where all users can read it, or pass --postgres-url.',
  );
}
