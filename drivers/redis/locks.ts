import type { Locks, Part } from 'queuecheck';

const RELEASE_IF_OWNER = `if redis.call('get', KEYS[1]) == ARGV[1] then redis.call('del', KEYS[1]) end`;

export const redisLocks: Part<Locks> = {
  store: 'redis',
  open({ redis, prefix }) {
    const keyOf = (key: string) => `${prefix}lock:${key}`;
    return {
      async acquire(key, owner, seconds) {
        const set =
          seconds > 0
            ? redis.set(keyOf(key), owner, 'EX', seconds, 'NX')
            : redis.set(keyOf(key), owner, 'NX');
        return (await set) === 'OK';
      },

      release: (key, owner) =>
        owner === undefined ? redis.del(keyOf(key)) : redis.eval(RELEASE_IF_OWNER, 1, keyOf(key), owner),

      async inspect(keys) {
        const owners = await redis.mget(keys.map(keyOf));
        return keys.filter((_, index) => owners[index] !== null);
      },
    };
  },
};
