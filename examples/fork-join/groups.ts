// What the two Redis ledgers share: all but the counting. A group is a hash, and a second key that
// each ledger uses in its own way to know how many children are pending.

import type { BatchRecord, Context, Ledger } from 'queuecheck';
import { openGroups } from './watchdog.ts';

/** Lua, which sees the keys `group` and `children`. */
export interface Counting {
  /** An expression. */
  pending: string;
  /** Runs once the hash is stored. */
  create?: string;
  /** `added` is the number of new children. */
  grow?: string;
  /** `child` has ended, and `succeeded` says how. Return false to leave it uncounted. */
  count: string;
}

export function redisGroups({ redis, prefix }: Context, counting: Counting): Ledger {
  const all = `${prefix}groups`;

  function run(script: string, id: string, ...values: (string | number)[]) {
    const keys = [`${prefix}group:${id}`, `${prefix}children:${id}`, all, openGroups(prefix)];
    const source = `local group, children, all, open = unpack(KEYS) ${script}`;
    return redis.eval(source, keys.length, ...keys, ...values);
  }

  /** A write to a group that is gone would bring half of it back. */
  const onGroup = (script: string, id: string, ...values: (string | number)[]) =>
    run(`if redis.call('exists', group) == 0 then return false end ${script}`, id, ...values);

  async function find(id: string): Promise<BatchRecord | undefined> {
    const found = await onGroup(
      `return { ${counting.pending}, unpack(redis.call('hmget', group, 'options', 'total', 'failed', 'cancelled', 'finished')) }`,
      id,
    );
    if (!found) return undefined;
    const [pending, options, total, failed, cancelled, finished] = found as [
      number,
      string,
      string,
      string,
      string | null,
      string | null,
    ];
    return {
      id,
      options,
      pending,
      total: Number(total),
      failed: Number(failed),
      cancelled: cancelled !== null,
      finished: finished !== null,
    };
  }

  return {
    find,

    create: (id, options) =>
      run(
        `redis.call('hset', group, 'options', ARGV[2], 'total', 0, 'failed', 0)
         redis.call('sadd', all, ARGV[1])
         redis.call('sadd', open, ARGV[1])
         ${counting.create ?? ''}`,
        id,
        id,
        options,
      ),

    grow: (id, count) =>
      onGroup(
        `local added = ARGV[1] redis.call('hincrby', group, 'total', added) redis.call('hdel', group, 'finished')
         ${counting.grow ?? ''}`,
        id,
        count,
      ),

    async count(id, child, succeeded) {
      const counts = (await onGroup(
        `local child, succeeded = ARGV[1], ARGV[2] == 'true'
         ${counting.count}
         return { ${counting.pending}, tonumber(redis.call('hget', group, 'failed')) }`,
        id,
        child,
        String(succeeded),
      )) as [number, number] | null;
      return counts ? { pending: counts[0], failed: counts[1] } : undefined;
    },

    finish: (id) => onGroup(`redis.call('hset', group, 'finished', 1)`, id),

    // A count of 0 does not show that the join ran, so only the join itself closes a group.
    join: (id) => redis.srem(openGroups(prefix), id),

    cancel: (id) => onGroup(`redis.call('hset', group, 'cancelled', 1, 'finished', 1)`, id),

    delete: (id) => run(`redis.call('del', group, children)`, id),

    inspect: async () =>
      (await Promise.all((await redis.smembers(all)).sort().map(find))).filter(
        (group) => group !== undefined,
      ),
  };
}
