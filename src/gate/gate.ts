/** The gate stands between actors and servers, and holds each command until the scheduler decides. */
import type { Namespace } from '../services/types.ts';
import type { Command } from './command.ts';
import type { Observer } from './conversation.ts';
import { Door } from './door.ts';
import { PostgresUpstream } from './postgres/upstream.ts';
import { RedisUpstream } from './redis/upstream.ts';
import { describer } from './text.ts';

export type { Addresses, Door } from './door.ts';

export interface Gate {
  /** One actor's connections. `onError` hears of stopped commands and of failures outside any step. */
  door(onCommand: (command: Command) => void, onError: (error: Error) => void): Door;
  /** For setup and for reading stored state: nothing is held, but the namespace still confines it. */
  freeDoor(): Door;
  /** Sets the virtual time, in Unix seconds, and deletes the Redis keys whose lifetime is over. */
  setClock(now: number): Promise<void>;
  /** Between runs, with no transaction open: empties the namespace and turns the clock back. */
  reset(): Promise<void>;
  close(): Promise<void>;
}

export async function openGate(namespace: Namespace): Promise<Gate> {
  const describe = describer(namespace);
  const redis = namespace.redis && (await RedisUpstream.open(namespace.redis, describe));
  let postgres: PostgresUpstream | undefined;
  try {
    postgres = namespace.postgres && (await PostgresUpstream.open(namespace.postgres, describe));
  } catch (error) {
    await redis?.close();
    throw error;
  }

  const doors = new Set<Door>();
  function openDoor(observer: Observer): Door {
    const door: Door = new Door({ redis, postgres }, observer, () => doors.delete(door));
    doors.add(door);
    return door;
  }

  return {
    door: (onCommand, onError) => openDoor({ onCommand, onError }),
    freeDoor: () => openDoor({}),
    async setClock(now) {
      await redis?.setClock(now);
    },
    async reset() {
      await Promise.all([redis?.reset(), postgres?.reset()]);
    },
    async close() {
      // Closing must work after a server has died, too.
      await Promise.allSettled([...doors].map((door) => door.cut()));
      await Promise.allSettled([redis?.close(), postgres?.close()]);
    },
  };
}
