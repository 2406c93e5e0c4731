// A Redis queue whose idle workers wait on a list for a signal, and whose commands are pipelined on a
// connection of its own.

import { defineDriver, type Queue, redisLocks, redisQueue } from 'queuecheck';

const WAIT_SECONDS = 5;

export default defineDriver({
  name: 'blocking-pop',
  locks: redisLocks,
  queue: {
    store: 'redis',
    open(context): Queue<string> {
      const redis = context.connectRedis({ enableAutoPipelining: true });
      const plain = redisQueue.open({ ...context, redis });
      const signals = (queue: string) => `${context.prefix}signals:${queue}`;
      return {
        ...plain,

        // Both commands are sent before either is answered. A signal only saves a worker some
        // waiting, so the push does not fail with it.
        push: (jobs) =>
          Promise.all([
            plain.push(jobs),
            ...jobs.map(({ queue }) => redis.rpush(signals(queue), 1).catch(() => 0)),
          ]),

        async reserve(queue, now, until) {
          const job = await plain.reserve(queue, now, until);
          if (job || !(await redis.blpop(signals(queue), WAIT_SECONDS))) return job;
          return plain.reserve(queue, now, until);
        },
      };
    },
  },
});
