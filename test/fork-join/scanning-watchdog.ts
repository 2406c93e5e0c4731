// The DECR ledger with the watchdog that comes to mind first: it looks for counts above 0.

import { defineDriver } from 'queuecheck';
import redisDecr from '../../examples/fork-join/redis-decr.ts';

export default defineDriver({
  ...redisDecr,
  probe: {
    store: 'redis',
    open: (context) => async () =>
      ((await redisDecr.ledger?.open(context).inspect()) ?? [])
        .filter(({ pending }) => pending > 0)
        .map(({ id }) => id),
  },
});
