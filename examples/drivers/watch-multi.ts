// A Redis queue with no script. Each queue is one hash from a random id to a job, and a change that
// depends on what was read goes through WATCH and MULTI, again if another worker came between.

import { randomUUID } from 'node:crypto';
import { defineDriver, type Queue, type QueuedJob, redisLocks } from 'queuecheck';

interface Entry extends QueuedJob {
  position: number;
}

export default defineDriver({
  name: 'watch-multi',
  locks: redisLocks,
  behaviour: { expiredKeepsPlace: true },
  queue: {
    store: 'redis',
    open({ redis, prefix }): Queue<string> {
      const keyOf = (queue: string) => `${prefix}jobs:${queue}`;

      async function read(queue: string): Promise<[id: string, entry: Entry][]> {
        return Object.entries(await redis.hgetall(keyOf(queue)))
          .map(([id, text]): [string, Entry] => [id, JSON.parse(text) as Entry])
          .sort(([, a], [, b]) => a.position - b.position);
      }

      /** Puts jobs at the back of one queue, in place of the entry `replacing`. */
      async function append(queue: string, jobs: QueuedJob[], replacing = ''): Promise<void> {
        for (;;) {
          await redis.watch(keyOf(queue));
          let position = (await read(queue)).at(-1)?.[1].position ?? 0;
          const fields = jobs.flatMap((job) => [
            randomUUID(),
            JSON.stringify({ ...job, position: ++position }),
          ]);
          if (await redis.multi().hdel(keyOf(queue), replacing).hset(keyOf(queue), fields).exec()) return;
        }
      }

      return {
        push: (jobs) =>
          append(
            jobs[0]?.queue ?? '',
            jobs.map(({ queue, payload, availableAt }) => ({
              queue,
              payload,
              attempts: 0,
              reserved: false,
              dueAt: availableAt,
            })),
          ),

        async reserve(queue, now, until) {
          for (;;) {
            await redis.watch(keyOf(queue));
            const [id, entry] = (await read(queue)).find(([, { dueAt }]) => dueAt <= now) ?? [];
            if (!id || !entry) {
              await redis.unwatch();
              return undefined;
            }
            const taken = { ...entry, attempts: entry.attempts + 1, reserved: true, dueAt: until };
            if (await redis.multi().hset(keyOf(queue), id, JSON.stringify(taken)).exec())
              return { payload: taken.payload, attempts: taken.attempts, receipt: id };
          }
        },

        release: ({ queue, payload, attempts, receipt }, dueAt) =>
          append(queue, [{ queue, payload, attempts, reserved: false, dueAt }], receipt),

        delete: ({ queue, receipt }) => redis.hdel(keyOf(queue), receipt),

        inspect: async (queues) => (await Promise.all(queues.map(read))).flat().map(([, entry]) => entry),
      };
    },
  },
});
