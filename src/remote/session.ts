// A target whose actors are processes of another program.

import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { withoutPlaces } from '../../properties/view.ts';
import { PostgresConnection } from '../driver/postgres-connection.ts';
import { Inconclusive, messageOf } from '../errors.ts';
import { EPOCH } from '../gate/command.ts';
import { openGate } from '../gate/gate.ts';
import { EMPTY_SNAPSHOT } from '../model/observations.ts';
import type { Session } from '../run/target.ts';
import { settingsOf } from '../scenario/defaults.ts';
import { makeOwnedFolder, removeFolder, removeStaleFolders } from '../services/folders.ts';
import { isListening } from '../services/throwaway.ts';
import type { Namespace } from '../services/types.ts';
import { Launcher } from './launcher.ts';
import { type Holdings, LARAVEL_SCHEMA, QUEUE_TABLES, readPostgres, readRedis } from './layout.ts';
import { RemoteProcess } from './process.ts';

const CLOCK_WIDTH = 16;
const NOTHING: Holdings = { jobs: [], locks: [], anywhere: [] };
/** A socket that answers for as long as its folder's owner lives, even in another container. */
const IN_USE = 'in-use.sock';

/** `name` is what messages call the program. */
export async function remoteSession(name: string, command: string[], namespace: Namespace): Promise<Session> {
  const gate = await openGate(namespace);
  await removeStaleFolders(tmpdir(), 'actors', (other) => isListening(join(other, IN_USE)));
  const folder = await makeOwnedFolder(tmpdir(), 'actors');
  const inUse = createServer((socket) => socket.destroy())
    .on('error', () => {})
    .listen(join(folder, IN_USE));
  const launcher = new Launcher(name, command);
  async function close(): Promise<void> {
    await launcher.close();
    await gate.close();
    inUse.close();
    await removeFolder(folder);
  }

  const door = gate.freeDoor();
  const db = new PostgresConnection(() => door.postgresConfig());
  let layoutKnown: boolean;
  let tablesToScan: string[];
  try {
    const { layout, schema = '' } = await launcher.ready;
    layoutKnown = layout === 'laravel';
    await db.query(LARAVEL_SCHEMA + schema);
    tablesToScan = layoutKnown
      ? []
      : (await db.query<{ name: string }>(QUEUE_TABLES)).rows.map((row) => row.name);
  } catch (error) {
    await close();
    throw error instanceof Inconclusive
      ? error
      : new Inconclusive(`The tables could not be created: ${messageOf(error)}`);
  }

  const prefix = namespace.redis?.prefix;
  // In the actors' protocol, so that a reading shares their link and their round trip.
  const redis = prefix === undefined ? undefined : door.redis({ protocol: 2 });
  const clock = join(folder, 'clock');
  const idle: RemoteProcess[] = [];
  let spawned = 0;
  let runs = 0;
  let now = 0;
  let run = { settings: settingsOf({ requests: [] }), tasks: 0, inRedis: NOTHING, inPostgres: NOTHING };

  function showTime(time: number): void {
    // In place, because truncating a file makes some file systems flush it.
    if (time !== now) writeFileSync(clock, String(time).padEnd(CLOCK_WIDTH), { flag: now ? 'r+' : 'w' });
    now = time;
  }

  return {
    async begin(settings) {
      run = { settings, tasks: 0, inRedis: NOTHING, inPostgres: NOTHING };
      runs++;
      showTime(EPOCH);
      await gate.reset();
    },
    async spawn(host) {
      const process =
        idle.pop() ??
        (await RemoteProcess.start(
          { gate, launcher, prefix, clock, scratch: folder },
          join(folder, String(++spawned)),
        ));
      process.host = host;
      let tasks = 0;
      return {
        start: (task) =>
          process.send({
            type: 'task',
            task,
            settings: run.settings,
            run: runs,
            serial: ++run.tasks,
            first: ++tasks === 1,
          }),
        kill: () => process.kill(),
        async release() {
          process.host = undefined;
          // A bug can leave a transaction open, and its locks would hold up the next run.
          if (process.inTransaction) await process.kill();
          else idle.push(process);
        },
      };
    },
    async inspect(changed) {
      try {
        if (changed !== 'postgres' && redis) run.inRedis = await readRedis(redis, prefix ?? '');
        if (changed !== 'redis')
          run.inPostgres = await readPostgres(db, now, run.settings.retryAfter, tablesToScan);
      } catch (error) {
        throw new Inconclusive(`The stored state could not be read: ${messageOf(error)}`);
      }
      const { anywhere, ...inPostgres } = run.inPostgres;
      const { inRedis } = run;
      const snapshot = { ...EMPTY_SNAPSHOT, ...inPostgres, locks: [...inRedis.locks, ...inPostgres.locks] };
      if (layoutKnown) return { ...snapshot, jobs: [...inRedis.jobs, ...inPostgres.jobs] };
      return withoutPlaces({ ...snapshot, jobs: [...inRedis.anywhere, ...anywhere] });
    },
    async setClock(time) {
      showTime(time);
      await gate.setClock(time);
    },
    close,
  };
}
