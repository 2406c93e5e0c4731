// Ledger 2: DECR in a script. No interleaving breaks it, but it counts runs, not children, and its
// keys expire.

import { defineDriver } from 'queuecheck';
import { redisGroups } from './groups.ts';
import { watchdog, watchdogReportsAll } from './watchdog.ts';

const DAY = 24 * 60 * 60;

export default defineDriver({
  name: 'redis-decr',
  // Laravel's batches do not expire, so this ledger is judged by guarantees alone.
  conformance: false,
  waits: [DAY],
  probe: watchdog,
  guarantees: [watchdogReportsAll],
  ledger: {
    store: 'redis',
    open: (context) =>
      redisGroups(context, {
        pending: `tonumber(redis.call('get', children))`,
        create: `redis.call('set', children, 0, 'ex', ${DAY}) redis.call('expire', group, ${DAY})`,
        grow: `redis.call('incrby', children, added)`,
        // The first failure marks the whole group as failed.
        count: `
          if succeeded then
            redis.call('decr', children)
          elseif redis.call('hincrby', group, 'failed', 1) == 1 then
            redis.call('hset', group, 'cancelled', 1)
          end`,
      }),
  },
});
