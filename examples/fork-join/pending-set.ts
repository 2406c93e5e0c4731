// Ledger 3: a set says which children are done, and the rest are pending. A child that runs again
// changes nothing, so only one run can take the last child out and join.

import { defineDriver, type Guarantee } from 'queuecheck';
import { redisGroups } from './groups.ts';
import { joinsOf, watchdog, watchdogReportsAll } from './watchdog.ts';

const joinsOnce: Guarantee = {
  name: 'joins-once',
  says: 'A group that no child has added to joins once at most.',
  remedy: 'let only the run that takes the last child out of the pending ones join.',
  onCallback({ kind, batch }, facts, verify) {
    if (kind !== 'then' || batch === undefined || facts.catalog.additions.has(batch)) return;
    verify(joinsOf(facts, batch) === 1, () => 'a group joined twice');
  },
};

export default defineDriver({
  name: 'pending-set',
  behaviour: { countsEachJobOnce: true },
  probe: watchdog,
  guarantees: [watchdogReportsAll, joinsOnce],
  ledger: {
    store: 'redis',
    open: (context) =>
      redisGroups(context, {
        pending: `redis.call('hget', group, 'total') - redis.call('scard', children)`,
        count: `
          if redis.call('sismember', children, child) == 1 then return false end
          if succeeded then redis.call('sadd', children, child) else redis.call('hincrby', group, 'failed', 1) end`,
      }),
  },
});
