import type { Locks, Part } from 'queuecheck';

const noLocks = () => new Map<string, { owner: string; expiresAt: number }>();

export const memoryLocks: Part<Locks> = {
  store: 'memory',
  open({ memory }) {
    const step = memory(noLocks);
    return {
      acquire: (key, owner, seconds, now) =>
        step('acquire lock', (locks) => {
          if ((locks.get(key)?.expiresAt ?? 0) > now) return false;
          locks.set(key, { owner, expiresAt: seconds > 0 ? now + seconds : Infinity });
          return true;
        }),

      release: (key, owner) =>
        step(
          'release lock',
          (locks) => (owner === undefined || locks.get(key)?.owner === owner) && locks.delete(key),
        ),

      inspect: (keys, now) =>
        step('inspect', (locks) => keys.filter((key) => (locks.get(key)?.expiresAt ?? 0) > now)),
    };
  },
};
